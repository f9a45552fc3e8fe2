; A kernel that is handed a group is hierarchical even without a region. One that is handed an nd_item is not.
; RUN: sycl-lower %s --passes=recognise-scopes -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: @with_group() !work_group_scope
define spir_kernel void @with_group() {
  call void @_ZN4sycl3_V16detail7Builder10getElementILi1EEEKNS0_5groupIXT_EEEPS5_(ptr null)
  ret void
}

; CHECK: @with_nd_item() {
define spir_kernel void @with_nd_item() {
  call void @_ZN4sycl3_V16detail7Builder10getElementILi1EEEKNS0_7nd_itemIXT_EEEPS5_(ptr null)
  ret void
}

declare void @_ZN4sycl3_V16detail7Builder10getElementILi1EEEKNS0_5groupIXT_EEEPS5_(ptr)
declare void @_ZN4sycl3_V16detail7Builder10getElementILi1EEEKNS0_7nd_itemIXT_EEEPS5_(ptr)
