; Every pass of a back end leaves valid IR, also between the splitting of a `cmpxchg` and its call.
; RUN: sycl-lower %s --emit=cl --verify-each | FileCheck %s
; RUN: sycl-lower %s --emit=spirv --verify-each --disable-output
; A back end's pass can be run by itself.
; RUN: sycl-lower %s --passes=split-values | FileCheck %s --check-prefix=SPLIT

target triple = "spir64-unknown-unknown"

; CHECK: atom_cmpxchg(
; SPLIT: cmpxchg
; SPLIT: icmp eq ptr addrspace(1)
define spir_kernel void @exchange(ptr addrspace(1) %slot, ptr addrspace(1) %old, ptr addrspace(1) %new) {
  %pair = cmpxchg ptr addrspace(1) %slot, ptr addrspace(1) %old, ptr addrspace(1) %new monotonic monotonic
  %done = extractvalue { ptr addrspace(1), i1 } %pair, 1
  %byte = zext i1 %done to i8
  store i8 %byte, ptr addrspace(1) %new
  ret void
}
