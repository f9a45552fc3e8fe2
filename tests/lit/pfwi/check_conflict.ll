; A conflict needs a barrier, and the barrier needs the right fence.
; RUN: sycl-lower %s --passes=check-lowering --disable-output
; RUN: sed '/^  call.*Barrier/d' %s | not sycl-lower --passes=check-lowering 2>&1 | FileCheck %s
; RUN: sed 's/i32 272/i32 528/' %s | not sycl-lower --passes=check-lowering 2>&1 | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: error: no barrier orders a conflict: items write local argument 0, then items read local argument 0
define spir_kernel void @kernel(ptr addrspace(3) %tile) #0 {
  call void @region(ptr addrspace(3) %tile)
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  %value = load i32, ptr addrspace(3) %tile
  ret void
}

define internal void @region(ptr addrspace(3) %tile) #1 {
  store i32 1, ptr addrspace(3) %tile
  ret void
}

declare void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
