; RUN: sycl-lower %s --passes=flatten-kernels -o - | FileCheck %s
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32)

define internal spir_func void @body(ptr %closure) {
  %out = load ptr addrspace(1), ptr %closure
  %id = call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  store i64 %id, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: define spir_kernel void @ours(
; CHECK-NOT: {{alloca|call}}
; CHECK: load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
; CHECK: store i64 {{.*}}, ptr addrspace(1) %out
define spir_kernel void @ours(ptr addrspace(1) %out) "sycl-lower-name"="ours" {
  %closure = alloca ptr addrspace(1)
  store ptr addrspace(1) %out, ptr %closure
  call spir_func void @body(ptr %closure)
  ret void
}

; CHECK-LABEL: define spir_kernel void @foreign(
; CHECK-NEXT: alloca
define spir_kernel void @foreign() {
  %unused = alloca i32
  ret void
}
