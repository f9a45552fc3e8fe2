; A serial loop over shared memory is the leader's as a whole. A loop with a region is everyone's.
; RUN: sycl-lower %s --passes=guard-side-effects -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @serial(
; CHECK: br i1 %is_leader, label %loop,
; CHECK: loop:
; CHECK-NOT: %is_leader
; CHECK: br i1 %more, label %loop
define spir_kernel void @serial(ptr addrspace(1) %out) #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @with_region(
; CHECK: loop:
; CHECK: br i1 %is_leader
; CHECK: store i32 %i
; CHECK: call void @region
define spir_kernel void @with_region(ptr addrspace(1) %out) #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr addrspace(1) %out
  call void @region()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

define internal void @region() #1 {
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
