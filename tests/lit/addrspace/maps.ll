; RUN: sycl-lower %s -o - | FileCheck %s --check-prefixes=CHECK,SPIR
; RUN: sycl-lower %s --address-map=nvptx64 -o - | FileCheck %s --check-prefixes=CHECK,NVPTX
; RUN: sycl-lower %s --address-map=flat -o %t.flat.ll
; RUN: FileCheck %s --check-prefixes=CHECK,FLAT < %t.flat.ll
; RUN: sycl-lower %s --address-map=amdgcn -o %t.amd.ll
; RUN: FileCheck %s --check-prefixes=CHECK,AMD < %t.amd.ll

; A module keeps its target unless told otherwise, and finds its way back.
; RUN: sycl-lower %t.amd.ll -o - | FileCheck %s --check-prefixes=CHECK,AMD
; RUN: sycl-lower %t.amd.ll --address-map=spir64 -o - | FileCheck %s --check-prefixes=CHECK,SPIR
; RUN: sycl-lower %t.flat.ll --address-map=spir64 -o - | FileCheck %s --check-prefixes=CHECK,SPIR

; RUN: not sycl-lower %s --address-map=spir 2>&1 | FileCheck %s --check-prefix=WIDTH
; WIDTH: error: the input has 64-bit pointers, unlike spir-unknown-unknown
target triple = "spir64-unknown-unknown"

; SPIR: spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(2) %table, ptr addrspace(3) %tile, ptr byval(i32) %n)
; NVPTX: ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) %table, ptr addrspace(3) %tile, ptr byval(i32) %n)
; AMD: amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) %table, ptr addrspace(3) %tile, ptr addrspace(4) byref(i32) %n)
; FLAT: spir_kernel void @k(ptr %out, ptr %table, ptr %tile, ptr byval(i32) %n)
; AMD: %own = alloca i32, align 4, addrspace(5)
; SPIR: @_Z10atomic_addPU3AS3Vii(ptr addrspace(3) %tile
; FLAT: @_Z10atomic_addPU7CLlocalVii(ptr %tile
; CHECK: = !{i32 1, i32 2, i32 3, i32 0}
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(2) %table, ptr addrspace(3) %tile, ptr byval(i32) %n) {
  %own = alloca i32
  %x = load i32, ptr addrspace(2) %table
  %y = load i32, ptr %n
  store volatile i32 %y, ptr %own
  %old = call spir_func i32 @_Z10atomic_addPU3AS3Vii(ptr addrspace(3) %tile, i32 %x)
  store i32 %old, ptr addrspace(1) %out
  ret void
}

declare spir_func i32 @_Z10atomic_addPU3AS3Vii(ptr addrspace(3), i32)
