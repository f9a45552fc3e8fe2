; Barriers in group code and at a region's edges go. One in the middle of a region stays.
; RUN: sycl-lower %s --passes=spread-scopes,flatten-group-code -o - | FileCheck %s --implicit-check-not='call {{.*}}Barrier'

target triple = "spir64-unknown-unknown"

; CHECK: store i32 1
; CHECK-NEXT: call {{.*}}ControlBarrier
; CHECK: store i32 2
define spir_kernel void @kernel(ptr addrspace(1) %out) {
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  call void @region(ptr addrspace(1) %out)
  ret void
}

define internal void @region(ptr addrspace(1) %out) !parallel_for_work_item !{} {
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  store i32 1, ptr addrspace(1) %out
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  store i32 2, ptr addrspace(1) %out
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  ret void
}

declare void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)
