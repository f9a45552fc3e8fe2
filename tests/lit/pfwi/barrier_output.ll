; What group code prints comes before what the next region prints. Printing does not conflict with memory.
; RUN: sycl-lower %s --passes=guard-side-effects,place-barriers --remarks --disable-output 2>&1 | FileCheck %s
; RUN: sed '/; items/d' %s | sycl-lower --passes=guard-side-effects,place-barriers -o - | not grep Barrier

target triple = "spir64-unknown-unknown"

; CHECK: barrier (global): the leader writes the printed output, then items write the printed output
define spir_kernel void @kernel(ptr addrspace(2) %format, ptr addrspace(1) %out) #0 {
  %count = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %format)
  call void @region(ptr addrspace(2) %format, ptr addrspace(1) %out)
  ret void
}

define internal void @region(ptr addrspace(2) %format, ptr addrspace(1) %out) #1 {
  store i32 1, ptr addrspace(1) %out
  %count = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %format) ; items
  ret void
}

declare i32 @printf(ptr addrspace(2), ...)

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
