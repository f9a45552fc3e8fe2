; RUN: sycl-lower --cpu=x86-64-v3 --group-size=8 --passes=require-group-size,aim-at-host,form-regions,loop-over-items,inline-regions %s | FileCheck %s
; RUN: not sycl-lower --passes=require-group-size %s 2>&1 | FileCheck %s --check-prefix=NO-SIZE
; NO-SIZE: native code is for one group size
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"
; CHECK: target triple = "{{.*}}-linux-gnu"

; CHECK-LABEL: define spir_kernel void @many(
; CHECK-SAME:  !reqd_work_group_size [[ONE:![0-9]+]]
; CHECK:       store <8 x i32>
define spir_kernel void @many(ptr addrspace(1) %data) {
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %data, i64 %id
  store i32 1, ptr addrspace(1) %own
  ret void
}

; CHECK-LABEL: define spir_kernel void @alone(
; CHECK-NEXT:  store i32 1
define spir_kernel void @alone(ptr addrspace(1) %data) !reqd_work_group_size !{i32 1, i32 1, i32 1} {
  store i32 1, ptr addrspace(1) %data
  ret void
}
; CHECK: [[ONE]] = !{i32 1, i32 1, i32 1}

declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32) memory(none)
