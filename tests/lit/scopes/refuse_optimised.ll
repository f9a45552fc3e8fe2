; DPC++'s lowering without its markers is refused, unless --passes skips the refusal. Other local memory passes.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sycl-lower %s --passes=infer-address-spaces --disable-output
; RUN: sed s/ArgShadow/tile/ %s | sycl-lower --disable-output

target triple = "spir64-unknown-unknown"

; CHECK: in 'kernel': error: this hierarchical kernel has already been lowered and optimised by DPC++
; CHECK-NEXT: remedy: {{.*}}-disable-llvm-passes
@ArgShadow.1 = internal addrspace(3) global i32 undef

define spir_kernel void @kernel() {
  store i32 1, ptr addrspace(3) @ArgShadow.1
  ret void
}
