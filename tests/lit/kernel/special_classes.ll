; RUN: sycl-lower %s --passes=wrap-kernels -o - | FileCheck %s
; RUN: sed 's/6__initEi/6__elseEi/' %s | not sycl-lower --passes=wrap-kernels 2>&1 | FileCheck %s --check-prefix=MISSING
; RUN: sed 's/12__init_esimdEf/6__initEf/' %s | not sycl-lower --passes=wrap-kernels 2>&1 | FileCheck %s --check-prefix=TWO
; MISSING: error: the __init method of the special class 'gauge' is missing
; TWO: error: the __init method of the special class 'gauge' is overloaded
target triple = "spir64-unknown-unknown"

%class.gauge = type { i64 }

define spir_func ptr @describe(ptr %object) !sycl_special_class !0 {
  call spir_func void @_ZN5gauge6__initEi(ptr %object, i32 0)
  call spir_func void @_ZN5gauge12__init_esimdEf(ptr %object, float 0.0)
  call spir_func void @_ZN5gauge10__finalizeEv(ptr %object)
  %next = getelementptr %class.gauge, ptr %object, i64 1
  ret ptr %next
}
define spir_func void @_ZN5gauge6__initEi(ptr %this, i32 %start) {
  ret void
}
define spir_func void @_ZN5gauge12__init_esimdEf(ptr %this, float %scale) {
  ret void
}
define spir_func void @_ZN5gauge10__finalizeEv(ptr %this) {
  ret void
}

; CHECK-LABEL: define spir_kernel void @plain(i32 %g_start)
; CHECK: call spir_func void @_ZN5gauge6__initEi(ptr %g.object, i32 %g_start)
; CHECK-NEXT: call spir_func void @plain.body(ptr %g.object)
; CHECK-NEXT: call spir_func void @_ZN5gauge10__finalizeEv(ptr %g.object)
define spir_func void @plain(ptr byval(%class.gauge) %g) !sycl_kernel !0 {
  ret void
}

; CHECK-LABEL: define spir_kernel void @explicit(float %g_scale)
; CHECK: call spir_func void @_ZN5gauge12__init_esimdEf(ptr %g.object, float %g_scale)
define spir_func void @explicit(ptr byval(%class.gauge) %g) !sycl_kernel !0 !sycl_explicit_simd !0 {
  ret void
}
!0 = !{}
