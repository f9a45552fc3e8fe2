; Every item makes a collective call of group code, which goes on with the leader's result. Other calls stay put.
; RUN: sycl-lower %s --passes=flatten-group-code -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: call {{.*}}@sycl.region_begin
; CHECK-NEXT: %sum = call i32 @_Z17__spirv_GroupIAddiii
; CHECK: br i1 %is_leader
; CHECK: store i32 %sum, ptr [[RESULT:%[0-9]+]]
; CHECK: call {{.*}}@sycl.region_end
; CHECK-NEXT: [[LEADERS:%.*]] = load i32, ptr [[RESULT]]
; CHECK-NEXT: call void @unknown(i32 [[LEADERS]])
; CHECK-NEXT: ret void
define spir_kernel void @kernel() !work_group_scope !{} {
  %sum = call i32 @_Z17__spirv_GroupIAddiii(i32 2, i32 0, i32 1)
  call void @unknown(i32 %sum)
  ret void
}

declare i32 @_Z17__spirv_GroupIAddiii(i32, i32, i32)
declare void @unknown(i32)
