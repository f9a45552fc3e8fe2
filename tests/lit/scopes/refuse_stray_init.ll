; A special class that differs between items must be a variable of the kernel.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sed 's/Ev(ptr addrspace(4) %%elsewhere/Ev(ptr addrspace(4) %%own/' %s | sycl-lower --disable-output

target triple = "spir64-unknown-unknown"

; CHECK: in 'kernel': error: a special class's __init is called on an object that is not a variable of the kernel
define spir_kernel void @kernel(ptr addrspace(1) %memory) !work_group_scope !{} {
  %variable = alloca i64
  %own = addrspacecast ptr %variable to ptr addrspace(4)
  %elsewhere = addrspacecast ptr addrspace(1) %memory to ptr addrspace(4)
  call void @_ZN4sycl3_V16stream6__initEv(ptr addrspace(4) %elsewhere)
  ret void
}

define internal void @_ZN4sycl3_V16stream6__initEv(ptr addrspace(4) %this) {
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  store i64 %id, ptr addrspace(4) %this
  ret void
}

declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32) nounwind willreturn memory(none)
