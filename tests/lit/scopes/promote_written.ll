; A variable that items write goes to local memory. One that they only read, and private_memory, do not.
; RUN: sycl-lower %s --passes=promote-group-variables --remarks -o - 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark: < %t

target triple = "spir64-unknown-unknown"

; REMARK: in 'kernel': remark: 'tile' (32 bytes) goes to local memory: items write it [promote-group-variables]
; CHECK: @tile = internal addrspace(3) global [8 x i32] undef
; CHECK-NOT: %tile = alloca
; CHECK: %table = alloca
; CHECK: %own = alloca
define spir_kernel void @kernel() #0 {
  %tile = alloca [8 x i32]
  %table = alloca [8 x i32]
  %own = alloca i32, !work_item_scope !{}
  call void @region(ptr %tile, ptr %table, ptr %own)
  ret void
}

; CHECK: define internal void @region(ptr addrspace(4) %tile,
define internal void @region(ptr %tile, ptr %table, ptr %own) #1 {
  %value = load i32, ptr %table
  store i32 %value, ptr %tile
  store i32 %value, ptr %own
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
