; RUN: sycl-lower --cpu=x86-64-v3 --passes=fix-rounding %s | FileCheck %s --check-prefixes=CHECK,FUSED
; RUN: sycl-lower --cpu=x86-64 --passes=fix-rounding %s | FileCheck %s --check-prefixes=CHECK,APART
; RUN: sycl-lower --passes=fix-rounding %s | FileCheck %s --check-prefix=DRIVER
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

; FUSED:     call float @llvm.fma.f32(float %a, float %b, float %c)
; APART-NOT: @llvm.fm
; CHECK:     %strict = fadd float
; CHECK:     call {{.*}} @_Z3sinf(
; DRIVER:    fadd fast
; DRIVER:    call float @llvm.sin.f32
define spir_kernel void @k(float %a, float %b, float %c, ptr addrspace(1) %out) {
  %product = fmul fast float %a, %b
  %sum = fadd fast float %product, %c
  %square = fmul float %sum, %sum
  %strict = fadd float %square, %c
  %sine = call float @llvm.sin.f32(float %strict)
  store float %sine, ptr addrspace(1) %out
  ret void
}
