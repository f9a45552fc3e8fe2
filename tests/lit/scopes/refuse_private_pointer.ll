; A function without a body cannot be handed local memory as a private pointer. Each item's own it can.
; RUN: not sycl-lower %s --passes=promote-group-variables -o - 2>&1 | FileCheck %s
; RUN: sed 's/alloca i32/&, !work_item_scope !{}/' %s | sycl-lower --passes=promote-group-variables --disable-output

target triple = "spir64-unknown-unknown"

; CHECK: error: a group variable in local memory is passed to 'unknown' as a private pointer
; CHECK-NEXT: remedy: let the function take a generic pointer
define spir_kernel void @kernel() #0 {
  %variable = alloca i32
  call void @unknown(ptr %variable)
  ret void
}

declare void @unknown(ptr)

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
