; The leader alone prints and makes unknown calls. Every item does its own mathematics.
; RUN: sycl-lower %s --passes=guard-side-effects -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: %root = call float @_Z16__spirv_ocl_sqrtf
; CHECK: br i1 %is_leader
; CHECK: leader{{.*}}:
; CHECK-NEXT: @printf
; CHECK-NEXT: @unknown
; CHECK-NEXT: br label
; CHECK: call void @region(float %root)
define spir_kernel void @kernel(float %x, ptr addrspace(2) %format) #0 {
  %root = call float @_Z16__spirv_ocl_sqrtf(float %x)
  %count = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %format)
  call void @unknown()
  call void @region(float %root)
  ret void
}

define internal void @region(float %root) #1 {
  ret void
}

declare float @_Z16__spirv_ocl_sqrtf(float)
declare i32 @printf(ptr addrspace(2), ...)
declare void @unknown()

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
