; On a CPU the leader runs all items in vector loops, with no barrier. The default tuning keeps one item each.
; RUN: sycl-lower %s --device=cpu --remarks -o %t.ll 2>&1 | FileCheck %s --check-prefix=REMARK
; RUN: FileCheck %s --implicit-check-not=ControlBarrier --implicit-check-not=entry-of < %t.ll
; RUN: sycl-lower %t.ll --device=cpu -o - | diff - %t.ll
; RUN: sycl-lower %s -o - | FileCheck %s --check-prefix=ANY --implicit-check-not='store <'

target triple = "spir64-unknown-unknown"

; REMARK: remark: one physical item runs the whole group{{.*}}: loops replace 1 barrier
; CHECK: store <{{[0-9]+}} x i64> {{.*}}, ptr addrspace(1)
; ANY: call {{.*}}ControlBarrier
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
