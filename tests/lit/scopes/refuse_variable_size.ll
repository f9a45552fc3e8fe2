; Local memory needs a constant size.
; RUN: not sycl-lower %s --passes=promote-group-variables -o - 2>&1 | FileCheck %s
; RUN: sed 's/i32, i32 %%count/i32, i32 100/' %s | sycl-lower --passes=promote-group-variables -o - | FileCheck %s --check-prefix=TWIN

target triple = "spir64-unknown-unknown"

; CHECK: error: a group variable has a size that is not constant
; CHECK-NEXT: remedy: give it a constant size, or use a local_accessor
; TWIN: @tile = internal addrspace(3) global [100 x i32] undef
define spir_kernel void @kernel(i32 %count) #0 {
  %tile = alloca i32, i32 %count
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
