; RUN: not sycl-lower %s --emit=cl -o - 2>&1 | FileCheck %s

; Pointers are opaque, so only a mangled name tells how large the elements are.
; CHECK: error: '__spirv_GroupAsyncCopy' has no mangled name that tells its element type

target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(3) %tile, ptr addrspace(1) %in) {
  %event = call target("spirv.Event") @__spirv_GroupAsyncCopy(i32 2, ptr addrspace(3) %tile, ptr addrspace(1) %in, i64 8, i64 1, target("spirv.Event") zeroinitializer)
  ret void
}

declare target("spirv.Event") @__spirv_GroupAsyncCopy(i32, ptr addrspace(3), ptr addrspace(1), i64, i64, target("spirv.Event"))
