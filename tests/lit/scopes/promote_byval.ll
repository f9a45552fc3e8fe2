; A callee that takes a local variable by value, or returns into it, works on a private copy.
; RUN: sycl-lower %s --passes=promote-group-variables -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: call void @llvm.memcpy.p0.p4.i64(ptr [[IN:%[0-9]+]],
; CHECK-NEXT: call void @take(ptr byval([2 x i32]) [[IN]])
; CHECK: call void @make(ptr sret([2 x i32]) [[OUT:%[0-9]+]])
; CHECK-NEXT: call void @llvm.memcpy.p4.p0.i64({{.*}}, ptr [[OUT]],
; CHECK-NOT: call void @llvm.memcpy
; CHECK: call void @take(ptr byval([2 x i32])
define spir_kernel void @kernel() #0 {
  %shared = alloca [2 x i32]
  %private = alloca [2 x i32]
  call void @take(ptr byval([2 x i32]) %shared)
  call void @make(ptr sret([2 x i32]) %shared)
  call void @take(ptr byval([2 x i32]) %private)
  ret void
}

declare void @take(ptr byval([2 x i32]))
declare void @make(ptr sret([2 x i32]))

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
