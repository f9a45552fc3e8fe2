; For a known group size a CPU gets an entry for groups of one physical item. The named kernel stays as it was.
; RUN: sycl-lower %s --device=cpu --group-size=64 -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: define {{.*}} @kernel(
; CHECK: call {{.*}}ControlBarrier
; CHECK: define {{.*}}spir_kernel void @kernel{{.+}}(ptr addrspace(1) %out{{.*}}) [[ENTRY:#[0-9]+]]
; CHECK-NOT: call {{.*}}ControlBarrier
; CHECK: store <{{[0-9]+}} x i64> {{.*}}, ptr addrspace(1)
; CHECK-NOT: call {{.*}}ControlBarrier
; CHECK: attributes [[ENTRY]] = {{.*}}"sycl-lower-entry-of"="kernel" {{.*}}"sycl-lower-group-size"="64,1,1" {{.*}}"sycl-lower-launch-size"="2,1,1"
define spir_kernel void @kernel(ptr addrspace(1) %out) "sycl-lower-dimensions"="1" !work_group_scope !{} {
  %tile = alloca [256 x i64]
  call void @fill(ptr %tile)
  call void @drain(ptr %tile, ptr addrspace(1) %out)
  ret void
}

define internal void @fill(ptr %tile) !parallel_for_work_item !{} {
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %at = getelementptr i64, ptr %tile, i64 %id
  store i64 %id, ptr %at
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
