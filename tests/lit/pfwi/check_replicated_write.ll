; An item may write its private_memory, but not its copy of a group variable.
; RUN: not sycl-lower %s --passes=check-lowering 2>&1 | FileCheck %s
; RUN: sed 's/alloca i32/&, !work_item_scope !{}/' %s | sycl-lower --passes=check-lowering --disable-output

target triple = "spir64-unknown-unknown"

; CHECK: error: an item writes its own copy of a group variable
define spir_kernel void @kernel() #0 {
  %variable = alloca i32
  call void @region(ptr %variable)
  ret void
}

define internal void @region(ptr %variable) #1 {
  store i32 1, ptr %variable
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
