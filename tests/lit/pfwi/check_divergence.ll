; All items must reach a barrier. A branch on the group's id is safe; one on the item's, or a guard, is not.
; RUN: sycl-lower %s --passes=check-lowering --disable-output
; RUN: sed 's/i64 %%group, 0/i64 %%item, 0/' %s | not sycl-lower --passes=check-lowering 2>&1 | FileCheck %s
; RUN: sed 's/br i1 %%first/br i1 %%is_leader/' %s | not sycl-lower --passes=check-lowering 2>&1 | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: error: a barrier or an item region stands in divergent control flow
define spir_kernel void @kernel() #0 {
  %is_leader = call i1 @sycl.is_leader()
  %item = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %group = call i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %first = icmp eq i64 %group, 0
  br i1 %first, label %wait, label %done
wait:
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  br label %done
done:
  ret void
}

declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32) nounwind willreturn memory(none)
declare i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32) nounwind willreturn memory(none)
declare void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)
declare i1 @sycl.is_leader() nounwind willreturn memory(none)

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
