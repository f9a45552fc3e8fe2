; RUN: sycl-lower %s --emit=cl --for-pocl | FileCheck %s
; RUN: sycl-lower %s --emit=cl --no-workarounds | FileCheck %s --check-prefix=OTHERS
; An unknown device gets both versions.
; RUN: sycl-lower %s --emit=cl | FileCheck %s --check-prefix=BOTH

target triple = "spir64-unknown-unknown"

; CHECK-COUNT-2: float v{{[0-9]+}} = sin(
; CHECK:         exp(as_float2(
; OTHERS: exp(sin(
; BOTH:   #ifndef POCL_
; BOTH:   exp(sin(
; BOTH:   #else
; BOTH:   .s1;
define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load <2 x float>, ptr addrspace(1) %p
  %sine = call <2 x float> @llvm.sin.v2f32(<2 x float> %x)
  %power = call <2 x float> @llvm.exp.v2f32(<2 x float> %sine)
  store <2 x float> %power, ptr addrspace(1) %p
  ret void
}
