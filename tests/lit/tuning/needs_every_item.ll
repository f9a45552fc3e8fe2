; A barrier, a collective or an unknown call inside a region needs physical items. Mathematics does not.
; RUN: sycl-lower %s --device=cpu --remarks --disable-output 2>&1 | FileCheck %s -DCALLEE=unknown
; RUN: sed s/@unknown/@work_group_barrier/ %s | sycl-lower --device=cpu --remarks --disable-output 2>&1 | FileCheck %s -DCALLEE=work_group_barrier
; RUN: sed s/@unknown/@sub_group_any/ %s | sycl-lower --device=cpu --remarks --disable-output 2>&1 | FileCheck %s -DCALLEE=sub_group_any
; RUN: sed s/@unknown/@_Z3absi/ %s | sycl-lower --device=cpu --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=TWIN

target triple = "spir64-unknown-unknown"

; CHECK: remark: not tuned: it calls '[[CALLEE]]', which may need a work-item
; TWIN: remark: one physical item runs the whole group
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
  %result = call i32 @unknown(i32 1)
  %id = call i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %id
  store i64 %first, ptr addrspace(1) %at
  ret void
}

declare i32 @unknown(i32)

declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32) nounwind willreturn memory(none)
declare i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32) nounwind willreturn memory(none)
