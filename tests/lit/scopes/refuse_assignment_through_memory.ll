; Each item must know where the private_memory of an assigned object is. A pointer in a register tells; one in memory does not.
; RUN: not sycl-lower %s --passes=split-private-memory -o - 2>&1 | FileCheck %s
; RUN: sed 's/(ptr %%loaded/(ptr %%to/' %s | sycl-lower --passes=split-private-memory -o - | FileCheck %s --check-prefix=TWIN

target triple = "spir64-unknown-unknown"

%"class.sycl::_V1::private_memory" = type { i32 }
%state = type { i32, %"class.sycl::_V1::private_memory" }

; CHECK: error: an object that holds a private_memory is assigned through a pointer that is kept in memory
; TWIN: memcpy{{.*}}(ptr %to.own, ptr %from.own, i64 8
; TWIN-NEXT: memcpy{{.*}}(ptr %to, ptr %from, i64 8
define spir_kernel void @kernel() !work_group_scope !{} {
  %from = alloca %state
  %to = alloca %state
  %pointer = alloca ptr
  store ptr %to, ptr %pointer
  %loaded = load ptr, ptr %pointer
  call void @llvm.memcpy.p0.p0.i64(ptr %loaded, ptr %from, i64 8, i1 false)
  ret void
}
