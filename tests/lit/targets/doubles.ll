; Only a program that computes with doubles asks for them, whatever its names say.
; RUN: split-file %s %t
; RUN: sycl-lower %t/named.ll --emit=cl | FileCheck %s --check-prefix=NAMED
; RUN: sycl-lower %t/used.ll --emit=cl | FileCheck %s --check-prefix=USED
; NAMED-NOT: cl_khr_fp64
; USED: cl_khr_fp64 : enable

;--- named.ll
define spir_kernel void @double_buffer(ptr addrspace(1) %doubled) {
  store float 2.0, ptr addrspace(1) %doubled
  ret void
}

;--- used.ll
define spir_kernel void @k(ptr addrspace(1) %out) {
  store double 2.0, ptr addrspace(1) %out
  ret void
}
