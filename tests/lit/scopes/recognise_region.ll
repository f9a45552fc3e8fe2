; Only sycl::group's member opens a region, under its own name or the one that the launcher gives it.
; RUN: sycl-lower %s --passes=recognise-scopes -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: define void @_ZNK4sycl3_V15groupILi1EE22parallel_for_work_itemI1FEEvT_() !parallel_for_work_item {{.*}} !work_item_scope
define void @_ZNK4sycl3_V15groupILi1EE22parallel_for_work_itemI1FEEvT_() {
  ret void
}

; CHECK: define void @_ZNK4sycl3_V15groupILi2EE20sycl_lower_work_itemI1FEEvT_() !parallel_for_work_item
define void @_ZNK4sycl3_V15groupILi2EE20sycl_lower_work_itemI1FEEvT_() {
  ret void
}

; CHECK: define void @_ZNK4mine5groupILi1EE22parallel_for_work_itemI1FEEvT_() {
define void @_ZNK4mine5groupILi1EE22parallel_for_work_itemI1FEEvT_() {
  ret void
}

; CHECK: define void @parallel_for_work_item() {
define void @parallel_for_work_item() {
  ret void
}
