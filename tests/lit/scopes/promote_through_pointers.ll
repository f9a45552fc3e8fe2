; Sharing spreads to what a shared variable points to, and to what a pointer may write in its place.
; RUN: sycl-lower %s --passes=promote-group-variables --remarks --disable-output 2>&1 | FileCheck %s --implicit-check-not=remark:

target triple = "spir64-unknown-unknown"

; CHECK: remark: 'pointer' (8 bytes) goes to local memory: items write it
; CHECK: remark: 'pointee' (4 bytes) goes to local memory: its address is kept in shared memory
; CHECK: remark: 'either' (4 bytes) goes to local memory: it is written through a pointer that may lead to shared memory
define spir_kernel void @kernel(i1 %which) #0 {
  %pointer = alloca ptr
  %pointee = alloca i32
  %either = alloca i32
  %only_read = alloca i32
  %apart = alloca i32
  %also_apart = alloca i32
  %neither = select i1 %which, ptr %apart, ptr %also_apart
  store i32 1, ptr %neither
  store ptr %pointee, ptr %pointer
  %from = select i1 %which, ptr %pointee, ptr %only_read
  %to = select i1 %which, ptr %pointee, ptr %either
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  call void @region(ptr %pointer)
  ret void
}

define internal void @region(ptr %pointer) #1 {
  store ptr null, ptr %pointer
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
