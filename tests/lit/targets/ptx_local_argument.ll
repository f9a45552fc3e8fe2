; NVIDIA's driver aligns a local argument only as far as its parameter says.
; RUN: sycl-lower %s --emit=ptx -o - | FileCheck %s
; CHECK: .ptr .shared .align 16

target triple = "spir64"

define spir_kernel void @fill(ptr addrspace(3) %tile) {
  store volatile i32 1, ptr addrspace(3) %tile
  ret void
}
