; A second run adds nothing.
; RUN: sycl-lower %s --passes=inline-regions,intel-keep-guarded-values,intel-keep-guarded-values | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @k(
; CHECK:       store volatile i32 %common, ptr %own
; CHECK-NEXT:  load volatile i32, ptr %own
; CHECK-NOT:   volatile
define spir_kernel void @k(ptr addrspace(1) %data) "sycl-flat" {
entry:
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %few = icmp ult i64 %id, 3
  br i1 %few, label %guarded, label %join

guarded:
  %first = load i32, ptr addrspace(1) %data
  %element = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %mine = load i32, ptr addrspace(1) %element
  br label %join

join:
  %common = phi i32 [ %first, %guarded ], [ 0, %entry ]
  %by_id = phi i32 [ %mine, %guarded ], [ 0, %entry ]
  call void @_Z7barrierj(i32 2)
  %sum = add i32 %common, %by_id
  store i32 %sum, ptr addrspace(1) %data
  ret void
}

declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32)
declare void @_Z7barrierj(i32) convergent
