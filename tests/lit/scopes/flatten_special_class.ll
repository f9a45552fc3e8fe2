; Every item initialises its own stream, and the leader alone prints for group code. An accessor needs neither.
; RUN: sycl-lower %s --passes=flatten-group-code -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @with_stream(
; CHECK: %stream = alloca i32, {{.*}}!work_item_scope
; CHECK: call {{.*}}@sycl.region_begin
; CHECK: atomicrmw
; CHECK: call {{.*}}@sycl.region_begin
; CHECK: br i1 %is_leader
; CHECK: call void @print(
define spir_kernel void @with_stream(ptr addrspace(1) %offsets) !work_group_scope !{} {
  %stream = alloca i32
  call void @_ZN4sycl3_V16stream6__initEPi(ptr %stream, ptr addrspace(1) %offsets)
  %same = call ptr @_ZN4sycl3_V1lsERKNS0_6streamEi(ptr %stream, i32 1)
  ret void
}

; CHECK-LABEL: @with_accessor(
; CHECK-NEXT: store i32 1, ptr addrspace(1) %data
; CHECK-NEXT: ret void
define spir_kernel void @with_accessor(ptr addrspace(1) %data) !work_group_scope !{} {
  %accessor = alloca ptr addrspace(1)
  call void @_ZN4sycl3_V18accessor6__initEPi(ptr %accessor, ptr addrspace(1) %data)
  %pointer = load ptr addrspace(1), ptr %accessor
  store i32 1, ptr addrspace(1) %pointer
  ret void
}

define internal void @_ZN4sycl3_V16stream6__initEPi(ptr %this, ptr addrspace(1) %offsets) {
  %offset = atomicrmw add ptr addrspace(1) %offsets, i32 64 monotonic
  store i32 %offset, ptr %this
  ret void
}

define internal ptr @_ZN4sycl3_V1lsERKNS0_6streamEi(ptr %stream, i32 %value) {
  %offset = load i32, ptr %stream
  call void @print(i32 %offset, i32 %value)
  ret ptr %stream
}

define internal void @_ZN4sycl3_V18accessor6__initEPi(ptr %this, ptr addrspace(1) %data) {
  store ptr addrspace(1) %data, ptr %this
  ret void
}

declare void @print(i32, i32)
