; A group size may not be the kernel's.
; RUN: sycl-lower %s --device=cpu --group-size=32 --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=SUITED
; RUN: sycl-lower %s --device=cpu --group-size=16,16 --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=SHAPE

target triple = "spir64-unknown-unknown"

; SUITED: remark: one physical item runs
; SHAPE: remark: not tuned: the given group size has more dimensions than the kernel
define spir_kernel void @kernel(ptr addrspace(1) %out) "sycl-lower-dimensions"="1" !work_group_scope !{} {
  call void @region(ptr addrspace(1) %out)
  ret void
}

define internal void @region(ptr addrspace(1) %out) !parallel_for_work_item !{} {
  %id = call i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %id
  %size = call i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32 0)
  store i64 %size, ptr addrspace(1) %at
  ret void
}

declare i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32) nounwind willreturn memory(none)
declare i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32) nounwind willreturn memory(none)
