; A private pointer may not reach shared memory, by a store or by a copy. Private memory may hold it.
; RUN: sycl-lower %s --passes=guard-side-effects,check-lowering --disable-output
; RUN: sed 's/^; stored://' %s | not sycl-lower --passes=guard-side-effects,check-lowering 2>&1 | FileCheck %s
; RUN: sed 's/^; copied://' %s | not sycl-lower --passes=guard-side-effects,check-lowering 2>&1 | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: error: the address of an item's private storage is stored where other items can load it
; CHECK-NEXT: remedy: capture the object in the region's lambda
define spir_kernel void @kernel(ptr addrspace(3) %shared) #0 {
  %own = alloca i32, !work_item_scope !{}
  %closure = alloca ptr
  store ptr %own, ptr %closure
; stored: store ptr %own, ptr addrspace(3) %shared
; copied: call void @llvm.memcpy.p3.p0.i64(ptr addrspace(3) %shared, ptr %closure, i64 8, i1 false)
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
