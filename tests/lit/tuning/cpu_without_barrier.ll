; Without a barrier a CPU gains only from a known group size.
; RUN: sycl-lower %s --device=cpu --remarks -o - 2>&1 | FileCheck %s --implicit-check-not='store <'
; RUN: sycl-lower %s --device=cpu --group-size=64 --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=KNOWN

target triple = "spir64-unknown-unknown"

; CHECK: remark: not tuned: it has no barrier
; KNOWN: remark: one physical item runs the whole group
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
