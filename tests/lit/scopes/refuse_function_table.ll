; A table, such as a virtual one, may not hold a function that reaches a region.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sed 's/\[ptr @opener/[ptr null/' %s | sycl-lower --disable-output

target triple = "spir64-unknown-unknown"

; CHECK: error: the address of 'opener' is taken
@table = addrspace(1) constant [1 x ptr] [ptr @opener]

define spir_kernel void @kernel() {
  call void @opener()
  ret void
}

define internal void @opener() {
  call void @region()
  ret void
}

define internal void @region() !parallel_for_work_item !{} {
  ret void
}
