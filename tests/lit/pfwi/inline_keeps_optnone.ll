; A kernel that DPC++ will build without optimisation stays optnone. Any other may be optimised.
; RUN: sycl-lower %s -o - | FileCheck %s
; RUN: sed 's/"="0"/"="2"/' %s | sycl-lower -o - | not grep 'noinline optnone'

target triple = "spir64-unknown-unknown"

; CHECK: noinline optnone {{.*}}"sycl-lowered"
define spir_kernel void @kernel() noinline optnone "sycl-optlevel"="0" !work_group_scope !{} {
  ret void
}
