; The result is one flat function that says it is lowered, and lowering it again changes nothing.
; RUN: sycl-lower %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=_scope --implicit-check-not=@sycl. --implicit-check-not=@region < %t.ll
; RUN: sycl-lower %t.ll -o - | diff - %t.ll

target triple = "spir64-unknown-unknown"

; CHECK: @__spirv_BuiltInLocalInvocationId = external addrspace(1) constant <3 x i64>
; CHECK: define spir_kernel void @kernel({{.*}}) [[LOWERED:#[0-9]+]]
; CHECK: br i1 %is_leader
; CHECK: store i32 0
; CHECK: ControlBarrier
; CHECK: atomicrmw add ptr addrspace(3)
define spir_kernel void @kernel() {
  %count = alloca i32
  store i32 0, ptr %count
  call void @region(ptr %count)
  ret void
}

; CHECK: define spir_kernel void @other(ptr addrspace(1) %out) !
; CHECK-NEXT: store i32 1
define spir_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}

define internal void @region(ptr %count) !parallel_for_work_item !{} {
  %old = atomicrmw add ptr %count, i32 1 monotonic
  ret void
}

; CHECK: attributes [[LOWERED]] = { convergent {{.*}}"sycl-lowered"
