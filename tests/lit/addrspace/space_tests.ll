; RUN: sycl-lower %s --passes=infer-address-spaces -o - | FileCheck %s
target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @known(
; CHECK-NEXT: @use(ptr addrspace(1) %data, ptr addrspace(3) null, ptr null)
define spir_kernel void @known(ptr addrspace(1) %data) {
  %p = addrspacecast ptr addrspace(1) %data to ptr addrspace(4)
  %global = call spir_func ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %local = call spir_func ptr addrspace(3) @_Z40__spirv_GenericCastToPtrExplicit_ToLocalPvi(ptr addrspace(4) %p, i32 4)
  %private = call spir_func ptr @__to_private(ptr addrspace(4) %p)
  call spir_func void @use(ptr addrspace(1) %global, ptr addrspace(3) %local, ptr %private)
  ret void
}

; Only the run can tell global from local, but the pointer is not private.
; CHECK-LABEL: @either(
; CHECK: @use(ptr addrspace(1) %global, ptr addrspace(3) %local, ptr null)
define spir_kernel void @either(ptr addrspace(1) %data, ptr addrspace(3) %tile, i1 %c) {
  %far = addrspacecast ptr addrspace(1) %data to ptr addrspace(4)
  %near = addrspacecast ptr addrspace(3) %tile to ptr addrspace(4)
  %p = select i1 %c, ptr addrspace(4) %far, ptr addrspace(4) %near
  %global = call spir_func ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %local = call spir_func ptr addrspace(3) @_Z40__spirv_GenericCastToPtrExplicit_ToLocalPvi(ptr addrspace(4) %p, i32 4)
  %private = call spir_func ptr @__to_private(ptr addrspace(4) %p)
  call spir_func void @use(ptr addrspace(1) %global, ptr addrspace(3) %local, ptr %private)
  ret void
}

declare spir_func ptr addrspace(1) @__to_global(ptr addrspace(4))
declare spir_func ptr addrspace(3) @_Z40__spirv_GenericCastToPtrExplicit_ToLocalPvi(ptr addrspace(4), i32)
declare spir_func ptr @__to_private(ptr addrspace(4))
declare spir_func void @use(ptr addrspace(1), ptr addrspace(3), ptr)
