; Lanes lose where they mostly reach memory one by one, so those items run in a scalar loop.
; RUN: sycl-lower %s --device=cpu --group-size=256 --remarks -disable-output 2>&1 | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: in 'uneven': remark: one physical item runs the whole group{{.*}}'lanes=1 
define spir_kernel void @uneven(ptr addrspace(1) %next) "sycl-lower-dimensions"="1" !work_group_scope !{} {
  call void @follow_list(ptr addrspace(1) %next)
  ret void
}

; CHECK: in 'even': remark: one physical item runs the whole group{{.*}}'lanes=16 
define spir_kernel void @even(ptr addrspace(1) %next) "sycl-lower-dimensions"="1" !work_group_scope !{} {
  call void @clear(ptr addrspace(1) %next)
  ret void
}

define internal void @follow_list(ptr addrspace(1) %next) !parallel_for_work_item !{} {
entry:
  %id = call i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  br label %loop
loop:
  %node = phi i64 [ %id, %entry ], [ %following, %loop ]
  %at = getelementptr i64, ptr addrspace(1) %next, i64 %node
  %following = load i64, ptr addrspace(1) %at
  store i64 0, ptr addrspace(1) %at
  call void @llvm.memset.p1.i64(ptr addrspace(1) %at, i8 0, i64 %node, i1 false)
  %goes_on = icmp ne i64 %following, 0
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

define internal void @clear(ptr addrspace(1) %next) !parallel_for_work_item !{} {
  %id = call i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  %at = getelementptr i64, ptr addrspace(1) %next, i64 %id
  store i64 0, ptr addrspace(1) %at
  ret void
}

declare i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32) nounwind willreturn memory(none)
