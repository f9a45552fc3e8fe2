; A function that another file may call cannot open a region. An inline one is simply dropped.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sed s/dso_local/linkonce_odr/ %s | sycl-lower -o - | FileCheck %s --check-prefix=TWIN

target triple = "spir64-unknown-unknown"

; CHECK: error: 'opener' opens an item region and may be called from another file
; CHECK-NEXT: remedy: define it in a header
; TWIN-NOT: @opener
define dso_local void @opener() {
  call void @region()
  ret void
}

define internal void @region() !parallel_for_work_item !{} {
  ret void
}
