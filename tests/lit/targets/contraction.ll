; RUN: sycl-lower %s --emit=cl --no-workarounds | FileCheck %s --check-prefix=CL
; RUN: sycl-lower %s --emit=ptx | FileCheck %s --check-prefix=PTX
target triple = "spir64-unknown-unknown"

; CL-LABEL: kernel void strict(
; CL-NEXT: *out = a * b + c;
; PTX-LABEL: .entry strict(
; PTX: mul.rn.f32
; PTX: add.rn.f32
define spir_kernel void @strict(ptr addrspace(1) %out, float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  store float %sum, ptr addrspace(1) %out
  ret void
}

; CL-LABEL: kernel void allowed(
; CL-NEXT: *out = sycl_lower_muladd_float(a, b, -c);
; PTX-LABEL: .entry allowed(
; PTX: fma.rn.f32
define spir_kernel void @allowed(ptr addrspace(1) %out, float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = fsub contract float %product, %c
  store float %sum, ptr addrspace(1) %out
  ret void
}
