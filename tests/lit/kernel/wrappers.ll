; RUN: sycl-lower %s --passes=wrap-kernels -o - | FileCheck %s
target datalayout = "e-i64:64"
target triple = "spir64-unknown-unknown"

%"class.sycl::_V1::group" = type { [2 x i8] }
%struct.job = type <{ ptr addrspace(4), [2 x i16], [4 x i8] }>

define spir_func void @scale(ptr byval(%"class.sycl::_V1::group") %g, ptr byval(%struct.job) align 8 %j, i1 %flag) !sycl_kernel !0 {
  ret void
}

; A kernel that another front end has already unpacked is left alone.
; CHECK: define spir_kernel void @_ZTS4done(ptr byval(%struct.job) %j)
define spir_kernel void @_ZTS4done(ptr byval(%struct.job) %j) "sycl-module-id"="a.cpp" {
  ret void
}

; CHECK: define internal spir_func void @scale.body(ptr %g, ptr align 8 %j, i1 %flag)
; The last four bytes of the struct are padding, and get no argument.
; CHECK: define spir_kernel void @scale(ptr addrspace(1) %j_field0, i16 %j_field1_0, i16 %j_field1_1, i8 %flag)
; CHECK-SAME: [[ATTRIBUTES:#[0-9]+]] !work_group_scope {{.*}} !kernel_arg_addr_space [[SPACES:![0-9]+]]
; CHECK-SAME: !kernel_arg_name [[NAMES:![0-9]+]]
; CHECK: [[GENERIC:%.*]] = addrspacecast ptr addrspace(1) %j_field0 to ptr addrspace(4)
; CHECK: store ptr addrspace(4) [[GENERIC]], ptr %j.object
; CHECK: call spir_func void @scale.body(ptr %index, ptr align 8 %j.object, i1
; CHECK: attributes [[ATTRIBUTES]] = {{.*}} "sycl-lower-dimensions"="2"
; CHECK: [[SPACES]] = !{i32 1, i32 0, i32 0, i32 0}
; CHECK: [[NAMES]] = !{!"j.field0", !"j.field1[0]", !"j.field1[1]", !"flag"}
!0 = !{}
