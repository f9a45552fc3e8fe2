; RUN: sycl-lower --cpu=x86-64-v3 --passes=aim-at-host,write-out-library,lower-maths %s | FileCheck %s
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

; One lane and sixteen go through the same function.
; CHECK-LABEL:   @sines(
; CHECK-COUNT-3: call <8 x float> @_ZGVdN8v_sinf(
; CHECK-NOT:     call
; CHECK:         ret void
define spir_kernel void @sines(float %x, <16 x float> %v) {
  %one = call float @_Z3sinf(float %x)
  %many = call <16 x float> @_Z3sinDv16_f(<16 x float> %v)
  ret void
}

; CHECK-LABEL:   @others(
; CHECK-COUNT-2: call float @tgammaf(
; CHECK-NOT:     call {{.*}}@{{_Z|exp|sinpi}}
; CHECK:         call float @llvm.fma.f32
; CHECK:         @_ZGVdN8v_sinf(
define spir_kernel void @others(float %x, <2 x float> %v) {
  %by_lane = call <2 x float> @_Z6tgammaDv2_f(<2 x float> %v)
  %inline = call float @_Z3expf(float %x)
  %formula = call float @_Z5sinpif(float %x)
  ret void
}

declare float @_Z3sinf(float)
declare float @_Z3expf(float)
declare float @_Z5sinpif(float)
declare <16 x float> @_Z3sinDv16_f(<16 x float>)
declare <2 x float> @_Z6tgammaDv2_f(<2 x float>)
