; A GPU gets an entry that runs several brief groups in turn. A group that moves much data needs none.
; RUN: sycl-lower %s --device=gpu --group-size=32 --remarks --disable-output 2>&1 | FileCheck %s
; RUN: sed 's/store i8 0/store <16 x i64> zeroinitializer/' %s | sycl-lower --device=gpu --group-size=32 --remarks --disable-output 2>&1 | not grep 'in turn'

target triple = "spir64-unknown-unknown"

; CHECK: remark: a further entry point runs {{[0-9]+}} groups in turn: {{.*}} [batch-groups]
define spir_kernel void @kernel(ptr addrspace(1) %out) "sycl-lower-dimensions"="1" !work_group_scope !{} {
  call void @region(ptr addrspace(1) %out)
  ret void
}

define internal void @region(ptr addrspace(1) %out) !parallel_for_work_item !{} {
  %id = call i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  %at = getelementptr <16 x i64>, ptr addrspace(1) %out, i64 %id
  store i8 0, ptr addrspace(1) %at
  ret void
}

declare i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32) nounwind willreturn memory(none)
