; RUN: sycl-lower --passes=lower-sub-groups,lower-failures,lower-images %s | FileCheck %s
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@condition = private constant [6 x i8] c"n > 0\00"
@file = private constant [6 x i8] c"k.cpp\00"
; CHECK: c"k.cpp:7: assertion `n > 0` failed\00"

; CHECK-LABEL: @scopes(
; CHECK-NEXT:  %of_group = call i32 @_Z17__spirv_GroupIAddiii(i32 2, i32 0, i32 %x)
; CHECK-NEXT:  ret void
define spir_kernel void @scopes(i32 %x) {
  %of_sub_group = call i32 @_Z17__spirv_GroupIAddiii(i32 3, i32 0, i32 %x)
  %of_group = call i32 @_Z17__spirv_GroupIAddiii(i32 2, i32 0, i32 %of_sub_group)
  ret void
}

; CHECK-LABEL: @fails(
; CHECK-NEXT:  call {{.*}} @sycl.failure(
define spir_kernel void @fails() {
  call void @__assert_fail(ptr @condition, ptr @file, i32 7, ptr null)
  unreachable
}

; CHECK-LABEL: @width(ptr byval([5 x i64]) align 8 %image, i32 %sampler, ptr addrspace(1) %out)
; CHECK-NOT:   call
; CHECK:       store i32
define spir_kernel void @width(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, ptr addrspace(1) %out) {
  %width = call i32 @_Z15get_image_width14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image)
  store i32 %width, ptr addrspace(1) %out
  ret void
}

declare i32 @_Z17__spirv_GroupIAddiii(i32, i32, i32)
declare void @__assert_fail(ptr, ptr, i32, ptr)
declare i32 @_Z15get_image_width14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0))
