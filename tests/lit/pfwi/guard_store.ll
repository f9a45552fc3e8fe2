; The leader alone writes shared memory. Every item writes its own copy of a variable that a region reads.
; RUN: sycl-lower %s --passes=guard-side-effects -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @shared(
; CHECK: br i1 %is_leader, label %[[LEADER:[a-z.0-9]+]], label %[[JOIN:[a-z.0-9]+]]
; CHECK: [[LEADER]]:
; CHECK-NEXT: store i32 1
; CHECK-NEXT: store i32 2
; CHECK-NEXT: br label %[[JOIN]]
define spir_kernel void @shared(ptr addrspace(1) %out, ptr addrspace(3) %local) #0 {
  store i32 1, ptr addrspace(1) %out
  store i32 2, ptr addrspace(3) %local
  ret void
}

; CHECK-LABEL: @replicated(
; CHECK-NEXT: alloca
; CHECK-NEXT: store i32 1
; CHECK-NEXT: call void @region
define spir_kernel void @replicated() #0 {
  %variable = alloca i32
  store i32 1, ptr %variable
  call void @region(ptr %variable)
  ret void
}

define internal void @region(ptr %variable) #1 {
  %value = load i32, ptr %variable
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
