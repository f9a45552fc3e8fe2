; RUN: sycl-lower %s --emit=cl --no-workarounds | FileCheck %s
target triple = "spir64-unknown-unknown"

; CHECK: out[(int)((uint)id + 1u)] = 1u;
; The low half of this one counts, so it stays.
; CHECK: out[(long)((id << 32UL) + id) >> 32L] = 2u;
define spir_kernel void @k(ptr addrspace(1) %out, i64 %id) {
  %high = shl i64 %id, 32
  %next = add i64 %high, 4294967296
  %bytes = ashr exact i64 %next, 30
  %first = getelementptr i8, ptr addrspace(1) %out, i64 %bytes
  store i32 1, ptr addrspace(1) %first
  %both = add i64 %high, %id
  %index = ashr i64 %both, 32
  %second = getelementptr i32, ptr addrspace(1) %out, i64 %index
  store i32 2, ptr addrspace(1) %second
  ret void
}
