; NVIDIA's driver packs local arguments as tightly as their declared types allow.
; RUN: sycl-lower %s --emit=cl | FileCheck %s

target triple = "spir64"

; CHECK: kernel void wide(local long2 *flags, local long2 *tile,
define spir_kernel void @wide(ptr addrspace(3) %flags, ptr addrspace(3) %tile, ptr addrspace(1) %out) {
  store volatile i8 1, ptr addrspace(3) %flags
  store volatile float 1.0, ptr addrspace(3) %tile, align 16
  %all = load volatile <4 x float>, ptr addrspace(3) %tile, align 16
  store <4 x float> %all, ptr addrspace(1) %out
  ret void
}

; CHECK: kernel void narrow(local float *tile)
define spir_kernel void @narrow(ptr addrspace(3) %tile) {
  store volatile float 1.0, ptr addrspace(3) %tile, align 4
  ret void
}
