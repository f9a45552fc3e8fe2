; A kernel that asks about sub-groups, or requires their size, keeps its physical items.
; RUN: sycl-lower %s --device=cpu --remarks --disable-output 2>&1 | FileCheck %s
; RUN: sed '/; asks/d' %s | sycl-lower --device=cpu --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=REQUIRED

target triple = "spir64-unknown-unknown"

@__spirv_BuiltInSubgroupId = external addrspace(1) constant i32

; CHECK: remark: not tuned: it asks about sub-groups
; REQUIRED: remark: not tuned: it requires a sub-group size
define spir_kernel void @kernel(ptr addrspace(1) %out) "sycl-lower-dimensions"="1" !work_group_scope !{} !intel_reqd_sub_group_size !{i32 8} {
  %tile = alloca [256 x i64]
  call void @fill(ptr %tile)
  call void @drain(ptr %tile, ptr addrspace(1) %out)
  ret void
}

define internal void @fill(ptr %tile) !parallel_for_work_item !{} {
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %at = getelementptr i64, ptr %tile, i64 %id
  store i64 %id, ptr %at
  %which = load i32, ptr addrspace(1) @__spirv_BuiltInSubgroupId ; asks
  store i32 %which, ptr %at ; asks
  ret void
}

define internal void @drain(ptr %tile, ptr addrspace(1) %out) !parallel_for_work_item !{} {
  %first = load i64, ptr %tile
  %id = call i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %id
  store i64 %first, ptr addrspace(1) %at
  ret void
}

declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32) nounwind willreturn memory(none)
declare i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32) nounwind willreturn memory(none)
