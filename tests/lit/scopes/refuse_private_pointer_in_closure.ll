; Nor can it load such a pointer from a closure. A generic pointer it can.
; RUN: not sycl-lower %s --passes=promote-group-variables -o - 2>&1 | FileCheck %s
; RUN: sed 's/store ptr %%variable/store ptr addrspace(4) %%generic/' %s | sycl-lower --passes=promote-group-variables --disable-output

target triple = "spir64-unknown-unknown"

; CHECK: error: a group variable in local memory is passed to 'unknown' as a private pointer
define spir_kernel void @kernel() #0 {
  %variable = alloca i32
  %closure = alloca i64
  %generic = addrspacecast ptr %variable to ptr addrspace(4)
  store ptr %variable, ptr %closure
  call void @unknown(ptr byval(i64) %closure)
  ret void
}

declare void @unknown(ptr byval(i64))

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
