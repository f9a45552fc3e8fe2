; Whatever leads to a region is group code. A kernel has as many dimensions as its group, or three if no name tells.
; RUN: sycl-lower %s --passes=spread-scopes -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: @named() [[TWO:#[0-9]+]] !work_group_scope
define spir_kernel void @named() {
  call void @_Z6helperN4sycl3_V15groupILi2EEE()
  ret void
}

; CHECK: define {{.*}} @_Z6helperN4sycl3_V15groupILi2EEE() !work_group_scope
define internal void @_Z6helperN4sycl3_V15groupILi2EEE() {
  call void @plain()
  call void @region()
  ret void
}

; CHECK: @unnamed() [[THREE:#[0-9]+]] !work_group_scope
define spir_kernel void @unnamed() {
  call void @region()
  ret void
}

; CHECK: @other() {
define spir_kernel void @other() {
  call void @plain()
  ret void
}

; CHECK: define {{.*}} @plain() {
define internal void @plain() {
  ret void
}

define internal void @region() !parallel_for_work_item !{} {
  ret void
}

; CHECK: attributes [[TWO]] = { "sycl-lower-dimensions"="2" }
; CHECK: attributes [[THREE]] = { "sycl-lower-dimensions"="3" }
