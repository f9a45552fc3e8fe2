; A side effect of group code must be guarded.
; RUN: not sycl-lower %s --passes=check-lowering 2>&1 | FileCheck %s
; RUN: sycl-lower %s --passes=guard-side-effects,check-lowering --disable-output

target triple = "spir64-unknown-unknown"

; CHECK: error: every item would repeat a side effect of group code
define spir_kernel void @kernel(ptr addrspace(1) %counter) #0 {
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
