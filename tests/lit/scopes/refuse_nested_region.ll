; A region may not open another, also through a helper. The error names the inner call.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sed '/; nested/d' %s | sycl-lower --disable-output

target triple = "spir64-unknown-unknown"

; CHECK: in 'helper': error: an item region is nested inside another item region
; CHECK-NEXT: remedy: close the outer
define spir_kernel void @kernel() {
  call void @outer()
  call void @helper()
  ret void
}

define internal void @outer() !parallel_for_work_item !{} {
  call void @helper() ; nested
  ret void
}

define internal void @helper() {
  call void @inner()
  ret void
}

define internal void @inner() !parallel_for_work_item !{} {
  ret void
}
