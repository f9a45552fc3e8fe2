; Each item keeps its private_memory in a coarsened kernel, unless that is large or group code uses it.
; RUN: sycl-lower %s --device=cpu --group-size=64 --remarks --disable-output 2>&1 | FileCheck %s
; RUN: sed 's/alloca i64,/alloca [4096 x i64],/' %s | sycl-lower --device=cpu --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=LARGE
; RUN: sed 's/^; used://' %s | sycl-lower --device=cpu --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=USED

target triple = "spir64-unknown-unknown"

; CHECK: remark: one physical item runs the whole group
; LARGE: remark: not tuned: its private_memory exceeds
; USED: remark: not tuned: group code uses an object that each item has for itself
define spir_kernel void @kernel(ptr addrspace(1) %out) "sycl-lower-dimensions"="1" !work_group_scope !{} {
  %tile = alloca [256 x i64]
  %own = alloca i64, !work_item_scope !{}
; used: store i64 1, ptr %own
  call void @fill(ptr %tile, ptr %own)
  call void @drain(ptr %tile, ptr %own, ptr addrspace(1) %out)
  ret void
}

define internal void @fill(ptr %tile, ptr %own) !parallel_for_work_item !{} {
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %at = getelementptr i64, ptr %tile, i64 %id
  store i64 %id, ptr %at
  store i64 %id, ptr %own
  ret void
}

define internal void @drain(ptr %tile, ptr %own, ptr addrspace(1) %out) !parallel_for_work_item !{} {
  %first = load i64, ptr %own
  %shared = load i64, ptr %tile
  %sum = add i64 %first, %shared
  %id = call i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %id
  store i64 %sum, ptr addrspace(1) %at
  ret void
}

declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32) nounwind willreturn memory(none)
declare i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32) nounwind willreturn memory(none)
