; A GPU's entry has fewer physical items, yet the program sees the size that it asked for. That needs a known size.
; RUN: sycl-lower %s --device=gpu --group-size=256 -o - | FileCheck %s
; RUN: sycl-lower %s --device=gpu --remarks -o - 2>&1 | FileCheck %s --check-prefix=UNKNOWN --implicit-check-not=entry-of

target triple = "spir64-unknown-unknown"

; CHECK: define {{.*}}spir_kernel void @kernel{{.+}}(ptr addrspace(1) %out{{.*}}) [[ENTRY:#[0-9]+]] {{.*}}!reqd_work_group_size
; CHECK: store {{.*}}i64 256
; CHECK: attributes [[ENTRY]] = {{.*}}"sycl-lower-entry-of"="kernel" {{.*}}"sycl-lower-group-size"="256,1,1" {{.*}}"sycl-lower-launch-size"="{{32|64|128}},1,1"
; UNKNOWN: remark: not tuned: a smaller launch needs a known group size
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
