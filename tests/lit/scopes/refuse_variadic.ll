; A variadic function cannot be inlined, so it may not open a region.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sed 's/, \.\.\.//' %s | sycl-lower --disable-output

target triple = "spir64-unknown-unknown"

; CHECK: in 'opener': error: group code is in a variadic function
define spir_kernel void @kernel() {
  call void (i32, ...) @opener(i32 0)
  ret void
}

define internal void @opener(i32 %first, ...) {
  call void @region()
  ret void
}

define internal void @region() !parallel_for_work_item !{} {
  ret void
}
