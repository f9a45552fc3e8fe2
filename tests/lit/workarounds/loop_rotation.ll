; RUN: sycl-lower %s --emit=spirv --disable-output --print-after-all 2>&1 | FileCheck %s --check-prefixes=CHECK,ROTATED
; RUN: sycl-lower %s --emit=spirv --disable-output --print-after-all --for-pocl 2>&1 | FileCheck %s --check-prefixes=CHECK,KEPT

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: IR Dump After pocl-scalarise-trigonometry
; CHECK:       store volatile
; ROTATED:     icmp slt
; KEPT-NOT:    icmp
; CHECK-LABEL: IR Dump After
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %test

test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done

body:
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add i32 %i, 3
  br label %test

done:
  ret void
}
