; RUN: sycl-lower --passes=form-regions %s | FileCheck %s
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

; A uniform loop stays a loop of group code. The sum is kept for each item in one slot; the address is recomputed.
; CHECK-LABEL: define spir_kernel void @uniform_loop(
; CHECK:       [[SUM:%.*]] = alloca float, {{.*}}!work_item_scope
; CHECK-NOT:   alloca
; CHECK:       [[STRIDE:%.*]] = phi i64
; CHECK:       call void @uniform_loop.region.1({{.*}}[[SUM]]
; CHECK:       ControlBarrier
; CHECK:       lshr i64 [[STRIDE]], 1
; CHECK:       br i1
define spir_kernel void @uniform_loop(ptr addrspace(1) %data, i64 %n) {
entry:
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %own = getelementptr float, ptr addrspace(1) %data, i64 %id
  br label %round
round:
  %stride = phi i64 [ %n, %entry ], [ %half, %round ]
  %sum = phi float [ 0.0, %entry ], [ %more, %round ]
  %other = getelementptr float, ptr addrspace(1) %own, i64 %stride
  %value = load float, ptr addrspace(1) %other
  %more = fadd float %sum, %value
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 784)
  %half = lshr i64 %stride, 1
  %again = icmp ne i64 %half, 0
  br i1 %again, label %round, label %done
done:
  store float %more, ptr addrspace(1) %own
  ret void
}

; A load that follows a write stays in its region, and group code reads its one value from a slot of its own.
; CHECK-LABEL: define spir_kernel void @uniform_load(
; CHECK-NOT:   work_item_scope
; CHECK:       call void @uniform_load.region({{.*}}ptr [[SLOT:%[0-9]+]]
; CHECK:       ControlBarrier
; CHECK:       load i32, ptr [[SLOT]]
define spir_kernel void @uniform_load(ptr addrspace(1) %data, ptr addrspace(1) %shared) {
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %data, i64 %id
  store i32 1, ptr addrspace(1) %own
  %value = load i32, ptr addrspace(1) %shared
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 784)
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; Items say whether they wait at the barrier, and group code goes there only if some do.
; CHECK-LABEL: define spir_kernel void @varying_condition(
; CHECK:       call void @varying_condition.region(
; CHECK:       ControlBarrier
; CHECK:       dispatch:
; CHECK-NEXT:  load i8
define spir_kernel void @varying_condition(ptr addrspace(1) %data) {
entry:
  %flag = load volatile i1, ptr addrspace(1) %data
  br i1 %flag, label %wait, label %done
wait:
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 784)
  store i8 0, ptr addrspace(1) %data
  br label %done
done:
  ret void
}

; CHECK-LABEL: define spir_kernel void @one_item(
; CHECK-NEXT:  store i32 1
define spir_kernel void @one_item(ptr addrspace(1) %data) !reqd_work_group_size !{i32 1, i32 1, i32 1} {
  store i32 1, ptr addrspace(1) %data
  ret void
}

declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32) memory(none)
declare void @_Z22__spirv_ControlBarrieriii(i32, i32, i32) convergent
