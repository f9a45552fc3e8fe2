; The address of a function that reaches a region may not be taken. That of any other may.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sed 's/, ptr @opener/, ptr @plain/' %s | sycl-lower --disable-output

target triple = "spir64-unknown-unknown"

; CHECK: in 'kernel': error: the address of 'opener' is taken, so an indirect call could reach an item region
; CHECK-NEXT: remedy: call it directly
define spir_kernel void @kernel(i1 %which) {
  %callee = select i1 %which, ptr @plain, ptr @opener
  call void %callee()
  call void @opener()
  ret void
}

define internal void @plain() {
  ret void
}

define internal void @opener() {
  call void @region()
  ret void
}

define internal void @region() !parallel_for_work_item !{} {
  ret void
}
