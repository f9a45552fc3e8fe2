; RUN: sycl-lower %s --emit=spirv --disable-output --print-after-all 2>&1 | FileCheck %s
; CHECK-LABEL: IR Dump After check-features
; CHECK-LABEL: IR Dump After hide-id-arithmetic

target triple = "spir64-unknown-unknown"

; int(id / 8 + 1), as LLVM writes it.
; CHECK-LABEL: @divided(
; CHECK:       [[ZERO:%.*]] = sext i1 {{.*}} to i64
; CHECK-NEXT:  [[HIDDEN:%.*]] = xor i64 %sum, [[ZERO]]
; CHECK-NEXT:  ashr i64 [[HIDDEN]], 32
define spir_kernel void @divided(ptr addrspace(1) %out) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %high = shl i64 %id, 29
  %sum = add i64 %high, 4294967296
  %index = ashr i64 %sum, 32
  store i64 %index, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @wrapped(
; CHECK:       xor i64 %product,
; CHECK-NEXT:  and i64
; CHECK:       xor i64 %product,
; CHECK-NEXT:  trunc i64 {{.*}} to i8
define spir_kernel void @wrapped(ptr addrspace(1) %out) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %product = mul i64 %id, 3
  %masked = and i64 %product, 255
  %narrow = trunc i64 %product to i8
  %at = getelementptr i8, ptr addrspace(1) %out, i64 %masked
  store i8 %narrow, ptr addrspace(1) %at
  ret void
}

; Casts to `int` and `unsigned` keep their stride, and the group's id has none.
; CHECK-LABEL: @kept(
; CHECK-NOT:   xor
; CHECK:       ret void
define spir_kernel void @kept(ptr addrspace(1) %out) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %high = shl i64 %id, 32
  %sum = add i64 %high, 4294967296
  %signed = ashr i64 %sum, 30
  %unsigned = and i64 %id, 4294967295
  %group = call i64 @_Z12get_group_idj(i32 0)
  %row = lshr i64 %group, 3
  %at = getelementptr [4 x i64], ptr addrspace(1) %out, i64 %signed, i64 %unsigned
  store i64 %row, ptr addrspace(1) %at
  ret void
}

declare i64 @_Z12get_local_idj(i32)
declare i64 @_Z13get_global_idj(i32)
declare i64 @_Z12get_group_idj(i32)
