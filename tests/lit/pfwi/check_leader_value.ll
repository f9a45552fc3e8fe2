; A region may not use what only the leader has computed.
; RUN: not sycl-lower %s --passes=check-lowering 2>&1 | FileCheck %s
; RUN: sed 's/(i32 %%carried/(i32 0/' %s | sycl-lower --passes=check-lowering --disable-output

target triple = "spir64-unknown-unknown"

; CHECK: error: items use a value that only the leader has computed
define spir_kernel void @kernel(ptr addrspace(1) %counter) #0 {
entry:
  %is_leader = call i1 @sycl.is_leader()
  br i1 %is_leader, label %leader, label %join
leader:
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  br label %join
join:
  %carried = phi i32 [ %ticket, %leader ], [ 0, %entry ]
  call void @region(i32 %carried)
  ret void
}

define internal void @region(i32 %ticket) #1 {
  ret void
}

declare i1 @sycl.is_leader() nounwind willreturn memory(none)

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
