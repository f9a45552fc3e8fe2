; RUN: sycl-lower %s | FileCheck %s
; RUN: sycl-lower -S < %s | FileCheck %s
; RUN: sycl-lower - -o - -passes= < %s | FileCheck %s
; RUN: sycl-lower %s -o %t.bc && sycl-lower %t.bc | FileCheck %s
; RUN: sycl-lower %s -S -o %t.bc && FileCheck %s < %t.bc
; RUN: sycl-lower %s -disable-output -time-passes 2>&1 | FileCheck %s --check-prefix=TIME
; RUN: not sycl-lower %s --passes=nonesuch 2>&1 | FileCheck %s --check-prefix=UNKNOWN

; CHECK: define spir_kernel void @fill(
; TIME: ms total
; TIME-NOT: define
; UNKNOWN: there is no pass 'nonesuch'

target triple = "spir64-unknown-unknown"

define spir_kernel void @fill(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
