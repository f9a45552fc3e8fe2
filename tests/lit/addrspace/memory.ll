; RUN: sycl-lower %s --passes=infer-address-spaces -o - | FileCheck %s
target triple = "spir64-unknown-unknown"

@tile = internal addrspace(3) global i32 undef
@closure = internal addrspace(3) global [2 x ptr addrspace(4)] undef
@copy = internal addrspace(3) global [2 x ptr addrspace(4)] undef
@lent = internal addrspace(3) global ptr addrspace(4) undef
@overwritten = internal addrspace(3) global ptr addrspace(4) undef

; Each field keeps its own space, through a copy too.
; CHECK-LABEL: @fields(
; CHECK: store i32 1, ptr addrspace(1)
; CHECK: store i32 2, ptr addrspace(3)
define spir_kernel void @fields(ptr addrspace(1) %data) {
  %far = addrspacecast ptr addrspace(1) %data to ptr addrspace(4)
  store ptr addrspace(4) %far, ptr addrspace(3) @closure
  store ptr addrspace(4) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(4)), ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @closure, i64 8)
  call void @llvm.memcpy.p3.p3.i64(ptr addrspace(3) @copy, ptr addrspace(3) @closure, i64 16, i1 false)
  %first = load ptr addrspace(4), ptr addrspace(3) @copy
  %second = load ptr addrspace(4), ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @copy, i64 8)
  store i32 1, ptr addrspace(4) %first
  store i32 2, ptr addrspace(4) %second
  ret void
}

; Code that we cannot see may have stored another pointer, and an integer may be one.
; CHECK-LABEL: @unknown(
; CHECK: store i32 1, ptr addrspace(4) %first
; CHECK: store i32 2, ptr addrspace(4) %second
define spir_kernel void @unknown(ptr addrspace(1) %data, i64 %bits) {
  %far = addrspacecast ptr addrspace(1) %data to ptr addrspace(4)
  store ptr addrspace(4) %far, ptr addrspace(3) @lent
  store ptr addrspace(4) %far, ptr addrspace(3) @overwritten
  call spir_func void @elsewhere(ptr addrspace(3) @lent)
  store i64 %bits, ptr addrspace(3) @overwritten
  %first = load ptr addrspace(4), ptr addrspace(3) @lent
  %second = load ptr addrspace(4), ptr addrspace(3) @overwritten
  store i32 1, ptr addrspace(4) %first
  store i32 2, ptr addrspace(4) %second
  ret void
}

declare spir_func void @elsewhere(ptr addrspace(3))

; What the host put in a kernel's struct is global.
; CHECK-LABEL: @from_host(
; CHECK: store i32 1, ptr addrspace(1)
define spir_kernel void @from_host(ptr byval({ ptr addrspace(4) }) %lambda) {
  %p = load ptr addrspace(4), ptr %lambda
  store i32 1, ptr addrspace(4) %p
  ret void
}
