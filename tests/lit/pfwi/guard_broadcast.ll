; The result of a side effect is broadcast if the items use it, and only then.
; RUN: sycl-lower %s --passes=guard-side-effects --remarks -o - 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark: < %t

target triple = "spir64-unknown-unknown"

; REMARK: in 'used': remark: the leader computes a value and broadcasts it [guard-side-effects]
; CHECK: @broadcast = internal addrspace(3) global i32 undef
; CHECK-LABEL: @used(
; CHECK: br i1 %is_leader
; CHECK: %ticket = atomicrmw
; CHECK-NEXT: store i32 %ticket, ptr addrspace(3) @broadcast
; CHECK: [[TICKET:%[0-9]+]] = load i32, ptr addrspace(3) @broadcast
; CHECK: call void @region(i32 [[TICKET]])
define spir_kernel void @used(ptr addrspace(1) %counter) #0 {
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  call void @region(i32 %ticket)
  ret void
}

; CHECK-LABEL: @unused(
; CHECK-NOT: @broadcast
define spir_kernel void @unused(ptr addrspace(1) %counter) #0 {
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  store i32 %ticket, ptr addrspace(1) %counter
  ret void
}

define internal void @region(i32 %ticket) #1 {
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
