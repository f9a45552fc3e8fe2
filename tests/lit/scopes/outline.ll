; A region becomes one call of plain values, and takes its item's variables along. An empty region goes.
; RUN: sycl-lower %s --passes=spread-scopes,flatten-group-code,outline-regions -o - | FileCheck %s --implicit-check-not=sycl.region_

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @kernel(
; CHECK-NOT: alloca
; CHECK: call void @kernel.region({{.*}}%out
; CHECK-NOT: call
; CHECK: ret void
define spir_kernel void @kernel(ptr addrspace(1) %out) {
  call void @region(ptr addrspace(1) %out)
  call void @empty()
  ret void
}

; CHECK: define internal void @kernel.region(ptr addrspace(1) %out) [[BODY:#[0-9]+]]
; CHECK: %scratch{{.*}} = alloca [4 x i32]
; CHECK: attributes [[BODY]] = {{.*}}"sycl-item-body"
define internal void @region(ptr addrspace(1) %out) !parallel_for_work_item !{} {
  %scratch = alloca [4 x i32]
  call void @unknown(ptr %scratch, ptr addrspace(1) %out)
  ret void
}

define internal void @empty() !parallel_for_work_item !{} {
  ret void
}

declare void @unknown(ptr, ptr addrspace(1))
