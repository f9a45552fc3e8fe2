; RUN: sycl-lower %s --passes=mark-annotations -o - | FileCheck %s
; Our annotations become markers; others stay as they are.
target triple = "spir64-unknown-unknown"

@scope = private constant [17 x i8] c"work_group_scope\00"
@other = private constant [5 x i8] c"mine\00"
@file = private constant [6 x i8] c"a.cpp\00"
; CHECK-NOT: @scope
; CHECK: @llvm.global.annotations = {{.*}} [1 x {{.*}} { ptr @plain, ptr @other,
@llvm.global.annotations = appending global [2 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @group_code, ptr @scope, ptr @file, i32 1, ptr null },
  { ptr, ptr, ptr, i32, ptr } { ptr @plain, ptr @other, ptr @file, i32 2, ptr null }]

; CHECK: define spir_func void @group_code() !work_group_scope
define spir_func void @group_code() {
  ret void
}

; CHECK: define spir_func void @plain() {
define spir_func void @plain() {
  ret void
}
