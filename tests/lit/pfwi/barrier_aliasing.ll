; Pointer arguments may alias, so their hazards need a barrier with a global fence. Two reads are no hazard.
; RUN: sycl-lower %s --passes=place-barriers -o - | FileCheck %s
; RUN: sed '/^  store/d' %s | sycl-lower --passes=place-barriers -o - | not grep Barrier

target triple = "spir64-unknown-unknown"

; CHECK: call void @first(
; CHECK-NEXT: call {{.*}}ControlBarrieriii(i32 2, i32 2, i32 528)
; CHECK-NEXT: call void @second(
define spir_kernel void @kernel(ptr addrspace(1) %a, ptr addrspace(1) %b) #0 {
  call void @first(ptr addrspace(1) %a)
  call void @second(ptr addrspace(1) %b)
  ret void
}

define internal void @first(ptr addrspace(1) %a) #1 {
  %id = call i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %id
  %value = load i32, ptr addrspace(1) %at
  store i32 1, ptr addrspace(1) %at
  ret void
}

define internal void @second(ptr addrspace(1) %b) #1 {
  %id = call i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %b, i64 %id
  %value = load i32, ptr addrspace(1) %at
  ret void
}

declare i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32) nounwind willreturn memory(none)

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
