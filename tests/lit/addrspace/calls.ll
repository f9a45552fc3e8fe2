; RUN: sycl-lower %s --passes=infer-address-spaces -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: sycl-lower %t.ll --passes=infer-address-spaces -o - | diff %t.ll -
target triple = "spir64-unknown-unknown"

; CHECK-NOT: @second(
define internal spir_func ptr addrspace(4) @second(ptr addrspace(4) %p) {
  %q = getelementptr i32, ptr addrspace(4) %p, i64 1
  ret ptr addrspace(4) %q
}

; A clone would copy the call that must not be duplicated.
; CHECK: define internal spir_func void @synchronise(ptr addrspace(4) %p)
define internal spir_func void @synchronise(ptr addrspace(4) %p) {
  call spir_func void @_Z7barrierj(i32 1)
  store i32 0, ptr addrspace(4) %p
  ret void
}

; CHECK-LABEL: @k(
; CHECK: %a = call spir_func ptr addrspace(1) @second.global(ptr addrspace(1) %data)
; CHECK: %b = call spir_func ptr addrspace(3) @second.local(ptr addrspace(3) %tile)
; CHECK: %c = call spir_func ptr addrspace(1) @second.global(ptr addrspace(1) %a)
; CHECK: load i32, ptr addrspace(3) %b
; CHECK: store i32 %x, ptr addrspace(1) %c
; CHECK-COUNT-2: call spir_func void @synchronise(ptr addrspace(4)
define spir_kernel void @k(ptr addrspace(1) %data, ptr addrspace(3) %tile) {
  %far = addrspacecast ptr addrspace(1) %data to ptr addrspace(4)
  %near = addrspacecast ptr addrspace(3) %tile to ptr addrspace(4)
  %a = call spir_func ptr addrspace(4) @second(ptr addrspace(4) %far)
  %b = call spir_func ptr addrspace(4) @second(ptr addrspace(4) %near)
  %c = call spir_func ptr addrspace(4) @second(ptr addrspace(4) %a)
  %x = load i32, ptr addrspace(4) %b
  store i32 %x, ptr addrspace(4) %c
  call spir_func void @synchronise(ptr addrspace(4) %far)
  call spir_func void @synchronise(ptr addrspace(4) %near)
  ret void
}

; CHECK-COUNT-2: define internal spir_func ptr addrspace({{[13]}}) @second.
; CHECK-NOT: define
declare spir_func void @_Z7barrierj(i32) noduplicate
