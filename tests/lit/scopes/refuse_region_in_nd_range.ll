; A kernel that is handed an nd_item may not open a region. One that is handed a group may.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sed s/7nd_item/5group/ %s | sycl-lower --disable-output

target triple = "spir64-unknown-unknown"

; CHECK: in 'kernel': error: parallel_for_work_item is used in a kernel that is not hierarchical
; CHECK-NEXT: remedy: launch the kernel with parallel_for_work_group
define spir_kernel void @kernel() {
  call void @_ZN4sycl3_V16detail7Builder10getElementILi1EEEKNS0_7nd_itemIXT_EEEPS5_(ptr null)
  call void @region()
  ret void
}

define internal void @_ZN4sycl3_V16detail7Builder10getElementILi1EEEKNS0_7nd_itemIXT_EEEPS5_(ptr %unused) {
  ret void
}

define internal void @region() !parallel_for_work_item !{} {
  ret void
}
