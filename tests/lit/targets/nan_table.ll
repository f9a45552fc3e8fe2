; OpenCL C cannot spell a NaN in an initializer.
; RUN: sycl-lower %s --emit=cl --no-workarounds | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK:      constant uint with_nan[2] = {
; CHECK-NEXT:   0x3f800000u, 0x7fc00001u
; CHECK:      constant float ordinary[2] = {
; CHECK:      ((constant float *)with_nan)[
@with_nan = addrspace(2) constant [2 x float] [float 1.0, float 0x7FF8000020000000]
@ordinary = addrspace(2) constant [2 x float] [float 1.0, float 0x7FF0000000000000]

define spir_kernel void @k(ptr addrspace(1) %out, i64 %i) {
  %p = getelementptr float, ptr addrspace(2) @with_nan, i64 %i
  %q = getelementptr float, ptr addrspace(2) @ordinary, i64 %i
  %a = load float, ptr addrspace(2) %p
  %b = load float, ptr addrspace(2) %q
  %sum = fadd float %a, %b
  store float %sum, ptr addrspace(1) %out
  ret void
}
