; RUN: sycl-lower %s --passes=esimd-markers -o %t.ll
; RUN: FileCheck %s --implicit-check-not=llvm.lifetime < %t.ll
; RUN: sycl-lower %t.ll --passes=esimd-markers -o - | diff - %t.ll

; CHECK: target triple = "spir64-unknown-unknown"
target triple = "spirv64-unknown-unknown"

; CHECK: define spir_kernel void @vector_kernel() [[VC:#[0-9]+]] !sycl_explicit_simd {{.*}} !intel_reqd_sub_group_size [[ONE:![0-9]+]]
define spir_kernel void @vector_kernel() {
  %local = alloca i32
  call void @llvm.lifetime.start.p0(ptr %local)
  call spir_func void @marked()
  ret void
}

; CHECK: define spir_func void @marked() [[SIMT:#[0-9]+]] !sycl_explicit_simd
; CHECK-NEXT: call spir_func void @own()
; CHECK-NEXT: call spir_func void @shared.esimd()
define spir_func void @marked() "CMGenxSIMT"="8" !sycl_explicit_simd !{} {
  call spir_func void @own()
  call spir_func void @shared()
  ret void
}

; CHECK: define internal spir_func void @own() [[VC]] !sycl_explicit_simd
define linkonce_odr spir_func void @own() {
  ret void
}

; CHECK: define linkonce_odr spir_func void @shared() {
; CHECK-NEXT: call spir_func void @leaf()
define linkonce_odr spir_func void @shared() {
  call spir_func void @leaf()
  ret void
}

; CHECK: define internal spir_func void @leaf() {
define internal spir_func void @leaf() {
  ret void
}

; Handing over the address of an ESIMD function, as invoke_simd does, leaves a kernel ordinary.
; CHECK: define spir_kernel void @ordinary_kernel() {
; CHECK-NEXT: call spir_func void @shared()
define spir_kernel void @ordinary_kernel() {
  call spir_func void @shared()
  call spir_func void @invoke(ptr @marked)
  ret void
}

declare spir_func void @invoke(ptr)

; CHECK: define internal spir_func void @shared.esimd() [[VC]] !sycl_explicit_simd
; CHECK-NEXT: call spir_func void @leaf.esimd()
; CHECK: define internal spir_func void @leaf.esimd() [[VC]] !sycl_explicit_simd

; CHECK: attributes [[VC]] = { "VCFunction" }
; CHECK: attributes [[SIMT]] = { "CMGenxSIMT"="8" "VCFunction" "VCSIMTCall"="8" }
; CHECK: [[ONE]] = !{i32 1}
