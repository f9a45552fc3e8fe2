; All items repeat a plain load that they need. A volatile one, and one that only feeds a store, are the leader's.
; RUN: sycl-lower %s --passes=guard-side-effects -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: %plain = load
; CHECK: br i1 %is_leader
; CHECK: leader{{.*}}:
; CHECK-NEXT: %feeding = load
; CHECK-NEXT: store i32 %feeding
; CHECK-NEXT: %flag = load volatile
; CHECK: call void @region(i32 %plain, i32 %{{[0-9]+}})
define spir_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) #0 {
  %plain = load i32, ptr addrspace(1) %in
  %feeding = load i32, ptr addrspace(1) %in
  store i32 %feeding, ptr addrspace(1) %out
  %flag = load volatile i32, ptr addrspace(1) %in
  call void @region(i32 %plain, i32 %flag)
  ret void
}

define internal void @region(i32 %plain, i32 %flag) #1 {
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
