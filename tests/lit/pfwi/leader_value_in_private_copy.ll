; A value that lacks its broadcast may reach the items through their copies of a group variable.
; RUN: not sycl-lower %s --passes=check-lowering -o - 2>&1 | FileCheck %s
; RUN: sed 's/store i32 %carried/store i32 1/' %s | sycl-lower --passes=check-lowering -o %t

target triple = "spir64-unknown-unknown"

; CHECK: error: items access memory with a value that only the leader has computed
define spir_kernel void @kernel(ptr addrspace(1) %counter) #0 {
entry:
  %copy = alloca i32
  %is_leader = call i1 @sycl.is_leader()
  br i1 %is_leader, label %leader, label %join

leader:
  %old = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  br label %join

join:
  %carried = phi i32 [ %old, %leader ], [ undef, %entry ]
  store i32 %carried, ptr %copy
  call void @region(ptr %copy)
  ret void
}

define internal void @region(ptr %copy) #1 {
  %value = load i32, ptr %copy
  ret void
}

declare i1 @sycl.is_leader() nounwind willreturn memory(none)

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
