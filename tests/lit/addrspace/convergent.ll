; RUN: sycl-lower %s --passes=mark-convergent -o - | FileCheck %s
target triple = "spir64-unknown-unknown"

; CHECK: define spir_func void @waits() [[CONVERGENT:#[0-9]+]]
define spir_func void @waits() {
  call spir_func void @_Z7barrierj(i32 1)
  ret void
}

; CHECK: define spir_func void @idles() {
define spir_func void @idles() {
  ret void
}

; CHECK: define spir_kernel void @k() [[CONVERGENT]]
define spir_kernel void @k() {
  call spir_func void @waits()
  call spir_func void @idles()
  ret void
}

; CHECK: declare spir_func void @_Z7barrierj(i32) [[CONVERGENT]]
; CHECK: attributes [[CONVERGENT]] = { convergent }
declare spir_func void @_Z7barrierj(i32)
