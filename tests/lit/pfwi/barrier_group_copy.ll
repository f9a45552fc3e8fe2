; Every item starts and awaits a group copy. The wait is no barrier, so one follows if items read the target.
; RUN: sycl-lower %s --passes=guard-side-effects,place-barriers -o - | FileCheck %s --implicit-check-not=is_leader
; RUN: sed '/; target/d' %s | sycl-lower --passes=guard-side-effects,place-barriers -o - | not grep Barrier

target triple = "spir64-unknown-unknown"

; CHECK: call {{.*}}GroupAsyncCopy
; CHECK: call {{.*}}GroupWaitEvents
; CHECK-NEXT: call {{.*}}ControlBarrier
; CHECK-NEXT: call void @read(
define spir_kernel void @kernel(ptr addrspace(3) %tile, ptr addrspace(1) %in) #0 {
  %events = alloca target("spirv.Event")
  %event = call target("spirv.Event") @__spirv_GroupAsyncCopy(i32 2, ptr addrspace(3) %tile, ptr addrspace(1) %in, i64 8, i64 1, target("spirv.Event") zeroinitializer)
  store target("spirv.Event") %event, ptr %events
  call void @__spirv_GroupWaitEvents(i32 2, i32 1, ptr %events)
  call void @read(ptr addrspace(3) %tile)
  ret void
}

define internal void @read(ptr addrspace(3) %tile) #1 {
  %value = load i32, ptr addrspace(3) %tile ; target
  ret void
}

declare target("spirv.Event") @__spirv_GroupAsyncCopy(i32, ptr addrspace(3), ptr addrspace(1), i64, i64, target("spirv.Event"))
declare void @__spirv_GroupWaitEvents(i32, i32, ptr)

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
