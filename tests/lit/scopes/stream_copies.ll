; Each item has its own copy of a stream whose format items change. A copy that they must share is refused.
; RUN: sycl-lower %s -o - | FileCheck %s --implicit-check-not='addrspace(3) global'
; RUN: sed 's/i32 0, i32 0$/i32 0, i32 1/' %s | not sycl-lower 2>&1 | FileCheck %s --check-prefix=SHARED
; A stream that is the same for all items may be shared, and needs no workaround.
; RUN: sed 's/i32 0, i32 0$/i32 0, i32 1/; s/%%id = call.*/%%id = add i64 1, 1/' %s | sycl-lower \
; RUN:   | FileCheck %s --check-prefix=UNIFORM --implicit-check-not=volatile

target triple = "spir64-unknown-unknown"

%"class.sycl::_V1::stream" = type { i64 }
%logger = type { %"class.sycl::_V1::stream", i64 }

; CHECK: add {{.*}}i64 %local_id{{.*}}, 16
; CHECK: store volatile i8 33
; SHARED: error: a copy of a stream is in a variable that items must share, since items write it
; UNIFORM: addrspace(3) global %logger
define spir_kernel void @kernel(ptr addrspace(1) %out) {
  %stream = alloca %"class.sycl::_V1::stream"
  %copy = alloca %logger
  call void @_ZN4sycl3_V16stream6__initEv(ptr %stream)
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %stream, i64 8, i1 false)
  call void @change(ptr %copy)
  call void @print(ptr %copy, ptr addrspace(1) %out)
  ret void
}

define internal void @_ZN4sycl3_V16stream6__initEv(ptr %this) {
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  store i64 %id, ptr %this
  ret void
}

define internal void @change(ptr %copy) !parallel_for_work_item !{} {
  %member = getelementptr %logger, ptr %copy, i32 0, i32 0
  %old = load i64, ptr %member
  %new = add i64 %old, 16
  store i64 %new, ptr %member
  ret void
}

define internal void @print(ptr %copy, ptr addrspace(1) %out) !parallel_for_work_item !{} {
  %place = load i64, ptr %copy
  %letter = getelementptr i8, ptr addrspace(1) %out, i64 %place
  br label %loop
loop:
  %index = phi i64 [ 0, %0 ], [ %next, %loop ]
  %at = getelementptr i8, ptr addrspace(1) %letter, i64 %index
  store i8 33, ptr addrspace(1) %at
  %next = add i64 %index, 1
  %more = icmp ult i64 %next, %place
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32) nounwind willreturn memory(none)
