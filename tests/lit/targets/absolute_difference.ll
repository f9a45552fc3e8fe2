; A sum of absolute differences is one instruction of PTX, unless the difference may wrap.
; RUN: sycl-lower %s --emit=ptx | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: .entry bytes(
; CHECK:       sad.s32
define spir_kernel void @bytes(ptr addrspace(1) %out, i8 %a, i8 %b, i32 %sum) {
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %difference = sub i32 %x, %y
  %distance = call i32 @llvm.abs.i32(i32 %difference, i1 false)
  %total = add i32 %sum, %distance
  store i32 %total, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: .entry wrapping(
; CHECK-NOT:   sad.s32
; CHECK:       abs.s32
define spir_kernel void @wrapping(ptr addrspace(1) %out, i32 %x, i32 %y, i32 %sum) {
  %difference = sub i32 %x, %y
  %distance = call i32 @llvm.abs.i32(i32 %difference, i1 false)
  %total = add i32 %sum, %distance
  store i32 %total, ptr addrspace(1) %out
  ret void
}
