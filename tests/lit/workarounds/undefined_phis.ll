; PoCL loses a value if the items that skip its guard leave it undefined.
; RUN: sycl-lower %s --passes=inline-regions,pocl-define-phis -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: phi i32 [ %old, %leader ], [ 0, %entry ]
define spir_kernel void @kernel(ptr addrspace(1) %counter, ptr addrspace(1) %out) #0 {
entry:
  %is_leader = call i1 @sycl.is_leader()
  br i1 %is_leader, label %leader, label %join

leader:
  %old = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  br label %join

join:
  %carried = phi i32 [ %old, %leader ], [ undef, %entry ]
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 528)
  br i1 %is_leader, label %again, label %done

again:
  store i32 %carried, ptr addrspace(1) %out
  br label %done

done:
  ret void
}

; Without a barrier too. A phi that is defined stays as it is.
; CHECK-LABEL: @alone(
; CHECK: phi i32 [ %old, %leader ], [ 0, %entry ]
; CHECK: phi i32 [ %old, %leader ], [ 5, %entry ]
define spir_kernel void @alone(ptr addrspace(1) %counter, i1 %c) #0 {
entry:
  br i1 %c, label %leader, label %join

leader:
  %old = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  br label %join

join:
  %carried = phi i32 [ %old, %leader ], [ undef, %entry ]
  %defined = phi i32 [ %old, %leader ], [ 5, %entry ]
  store volatile i32 %carried, ptr addrspace(1) %counter
  store volatile i32 %defined, ptr addrspace(1) %counter
  ret void
}

declare i1 @sycl.is_leader() nounwind willreturn memory(none)
declare void @_Z22__spirv_ControlBarrieriii(i32, i32, i32) convergent nounwind

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
