; Intel's CPU runtime can crash on a rotated index whose mask it knows. An index that is only an `int` keeps its stride.
; RUN: sycl-lower %s --emit=cl | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: void rotated(
; CHECK:       get_num_groups(0)
define spir_kernel void @rotated(ptr addrspace(1) %out) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %sum = add i64 %id, 5
  %index = and i64 %sum, 127
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %index
  store i32 1, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: void shifted(
; CHECK-NOT:   get_num_groups
define spir_kernel void @shifted(ptr addrspace(1) %out) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %sum = add i64 %id, 5
  %index = and i64 %sum, 4294967295
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %index
  store i32 1, ptr addrspace(1) %at
  ret void
}

declare i64 @_Z12get_local_idj(i32)
