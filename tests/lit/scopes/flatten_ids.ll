; One function sees local id 0 in group code, the item's id in a region, and is left alone for other kernels.
; RUN: sycl-lower %s --passes=spread-scopes,flatten-group-code -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @kernel(
; CHECK: store i64 0, ptr addrspace(1) %out
; CHECK: call {{.*}}@sycl.region_begin
; CHECK: [[ID:%.*]] = call {{.*}}LocalInvocationId
; CHECK: store i64 [[ID]], ptr addrspace(1) %out
define spir_kernel void @kernel(ptr addrspace(1) %out) {
  call void @store_id(ptr addrspace(1) %out)
  call void @region(ptr addrspace(1) %out)
  ret void
}

; CHECK-LABEL: @other(
; CHECK-NEXT: call void @store_id(
define spir_kernel void @other(ptr addrspace(1) %out) {
  call void @store_id(ptr addrspace(1) %out)
  ret void
}

define internal void @region(ptr addrspace(1) %out) !parallel_for_work_item !{} {
  call void @store_id(ptr addrspace(1) %out)
  ret void
}

define internal void @store_id(ptr addrspace(1) %out) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  store i64 %id, ptr addrspace(1) %out
  ret void
}

declare i64 @_Z12get_local_idj(i32)
