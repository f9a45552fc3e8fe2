; NVIDIA's intrinsics reach PTX as they are. No other form has them.
; RUN: sycl-lower %s --emit=ptx | FileCheck %s
; RUN: not sycl-lower %s --emit=cl 2>&1 | FileCheck %s --check-prefix=CL
; CHECK: shfl.sync.bfly.b32
; CL: 'llvm.nvvm.shfl.sync.bfly.i32' is neither a known builtin

target triple = "spir64"

define spir_kernel void @swap(ptr addrspace(1) %p) {
  %mine = load i32, ptr addrspace(1) %p
  %other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %mine, i32 1, i32 31)
  store i32 %other, ptr addrspace(1) %p
  ret void
}
