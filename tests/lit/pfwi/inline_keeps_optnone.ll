; Intel's runtime needs optnone at -O0 where sub-groups are used. Any other kernel may be optimised.
; RUN: sycl-lower %s -o - | FileCheck %s --implicit-check-not=was-optnone
; RUN: sed s/sub_group_any/_Z3absi/ %s | sycl-lower -o - | not grep 'attributes.*optnone'

target triple = "spir64-unknown-unknown"

; CHECK: attributes {{.*}} noinline optnone {{.*}}"sycl-lowered"
define spir_kernel void @kernel(ptr addrspace(1) %out) noinline optnone {
  call void @region(ptr addrspace(1) %out)
  ret void
}

define internal void @region(ptr addrspace(1) %out) !parallel_for_work_item !{} {
  %any = call i32 @sub_group_any(i32 1)
  store i32 %any, ptr addrspace(1) %out
  ret void
}

declare i32 @sub_group_any(i32)
