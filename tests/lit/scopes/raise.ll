; DPC++'s lowering is read as its leader runs it. Local memory that another function names too stays as it is.
; RUN: sycl-lower %s --passes=raise-lowered -o - | FileCheck %s --implicit-check-not=WGCopy

target triple = "spir64-unknown-unknown"

; CHECK-NOT: @count =
; CHECK: @common =
@count = internal addrspace(3) global i32 undef
@common = internal addrspace(3) global i32 undef
@WGCopy = internal addrspace(3) global i32 undef
@__spirv_BuiltInLocalInvocationIndex = external addrspace(1) constant i64

; CHECK-LABEL: @group_code(
; CHECK: %count = alloca i32
; CHECK-NOT: call {{.*}}ControlBarrier
; CHECK: icmp eq i64 0, 0
; CHECK: store i32 2, ptr addrspace(3) @common
; CHECK-NOT: call {{.*}}ControlBarrier
; CHECK: ret void
define internal void @group_code() !work_group_scope !{} {
  %copy = alloca i32
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  %index = load i64, ptr addrspace(1) @__spirv_BuiltInLocalInvocationIndex
  %first = icmp eq i64 %index, 0
  br i1 %first, label %leader, label %all
leader:
  store i32 1, ptr addrspace(4) addrspacecast (ptr addrspace(3) @count to ptr addrspace(4))
  store i32 2, ptr addrspace(3) @common
  %mine = load i32, ptr %copy
  store i32 %mine, ptr addrspace(3) @WGCopy
  br label %all
all:
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  %leaders = load i32, ptr addrspace(3) @WGCopy
  store i32 %leaders, ptr %copy
  ret void
}

; CHECK-LABEL: @unmarked(
; CHECK: call {{.*}}ControlBarrier
; CHECK: load i64, ptr addrspace(1) @__spirv_BuiltInLocalInvocationIndex
define void @unmarked() {
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  %index = load i64, ptr addrspace(1) @__spirv_BuiltInLocalInvocationIndex
  store i64 %index, ptr addrspace(3) @common
  ret void
}

declare void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)
