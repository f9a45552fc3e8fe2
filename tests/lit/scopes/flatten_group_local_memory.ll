; Each call of group_local_memory gets a variable. Kernels that are not hierarchical keep the call for DPC++.
; RUN: sycl-lower %s --passes=flatten-group-code -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: @group_local_memory = internal addrspace(3) global [48 x i8] undef, align 16
; CHECK-LABEL: @kernel(
; CHECK-NEXT: store i32 1, ptr addrspace(3) @group_local_memory
define spir_kernel void @kernel() !work_group_scope !{} {
  %memory = call ptr addrspace(3) @__sycl_allocateLocalMemory(i64 48, i64 16)
  store i32 1, ptr addrspace(3) %memory
  ret void
}

; CHECK-LABEL: @other(
; CHECK-NEXT: call ptr addrspace(3) @__sycl_allocateLocalMemory
define spir_kernel void @other() {
  %memory = call ptr addrspace(3) @__sycl_allocateLocalMemory(i64 48, i64 16)
  ret void
}

declare ptr addrspace(3) @__sycl_allocateLocalMemory(i64, i64)
