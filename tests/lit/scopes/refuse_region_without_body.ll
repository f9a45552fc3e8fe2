; A region's body must be in view.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sed 's/^declare \(.*\) void @region()/define internal void @region() \1 { ret void }/' %s | sycl-lower --disable-output

target triple = "spir64-unknown-unknown"

; CHECK: error: 'region' opens an item region but has no body
define spir_kernel void @kernel() {
  call void @region()
  ret void
}

declare !parallel_for_work_item !{} void @region()
