; A variable of more than 256 bytes is not copied for each item, unless it holds something of each item's own.
; RUN: sycl-lower %s --passes=promote-group-variables --remarks --disable-output 2>&1 | FileCheck %s --implicit-check-not=remark:

target triple = "spir64-unknown-unknown"

; CHECK: remark: 'large' (260 bytes) goes to local memory: it is too large to copy for each item
define spir_kernel void @kernel() #0 {
  %small = alloca [64 x i32]
  %large = alloca [65 x i32]
  %closure = alloca [65 x i32]
  %stream = alloca i32, !work_item_scope !{}
  %offset = load i32, ptr %stream
  store i32 %offset, ptr %closure
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
