; PoCL drops the code after a transcendental function of a constant that fits no integer. A root is one instruction.
; RUN: sycl-lower %s --emit=cl --for-pocl -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: >> 40
; CHECK: tanh(as_float({{.*}} ^ {{.*}}))
; CHECK: sqrt(x)
define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %bent = call float @_Z4tanhf(float 0x7FF8000000000000)
  store volatile float %bent, ptr addrspace(1) %out
  %root = call float @_Z4sqrtf(float %x)
  store volatile float %root, ptr addrspace(1) %out
  ret void
}

declare float @_Z4tanhf(float) memory(none)
declare float @_Z4sqrtf(float) memory(none)
