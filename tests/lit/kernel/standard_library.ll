; RUN: sycl-lower %s --passes=adapt-standard-library | FileCheck %s
source_filename = "k.cpp"
target triple = "spir64-unknown-unknown"

; CHECK: c"no std::out_of_range is thrown\00"
declare spir_func void @_ZSt24__throw_out_of_range_fmtPKcz(ptr addrspace(4), ...)
declare spir_func void @_ZN4mine20__throw_out_of_rangeEv()

define linkonce_odr spir_func void @_ZNSt5arrayIiLm2EE2atEm(i64 %i) {
  call spir_func void (ptr addrspace(4), ...) @_ZSt24__throw_out_of_range_fmtPKcz(ptr addrspace(4) null)
  ret void
}

; Only the standard library's own functions are taken for throws.
; CHECK-LABEL: define spir_kernel void @k(
; CHECK: call spir_func void @__assert_fail(
; CHECK-NEXT: call spir_func void @_ZN4mine20__throw_out_of_rangeEv()
define spir_kernel void @k(i64 %i) {
  call spir_func void @_ZNSt5arrayIiLm2EE2atEm(i64 %i)
  call spir_func void @_ZN4mine20__throw_out_of_rangeEv()
  ret void
}
