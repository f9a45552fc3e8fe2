; A kernel object with a stream is per item, so items cannot share its other members. The stream they may change.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sed 's/i32 0, i32 1/i32 0, i32 0/' %s | sycl-lower --disable-output

target triple = "spir64-unknown-unknown"

%"class.sycl::_V1::stream" = type { i64 }
%functor = type { %"class.sycl::_V1::stream", i64 }

; CHECK: error: items write a member of a kernel object that also holds a stream
define spir_kernel void @kernel() {
  %object = alloca %functor
  call void @_ZN4sycl3_V16stream6__initEv(ptr %object)
  call void @region(ptr %object)
  ret void
}

define internal void @_ZN4sycl3_V16stream6__initEv(ptr %this) {
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  store i64 %id, ptr %this
  ret void
}

define internal void @region(ptr %object) !parallel_for_work_item !{} {
  %member = getelementptr %functor, ptr %object, i32 0, i32 1
  store i64 1, ptr %member
  ret void
}

declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32) nounwind willreturn memory(none)
