; Each workaround fires on the first kernel of its pair, and leaves the second alone.
; RUN: sycl-lower %s --emit=spirv --disable-output --print-after-all 2>&1 | FileCheck %s

target triple = "spir64-unknown-unknown"

@tile = internal addrspace(3) global [64 x i32] undef

; CHECK-LABEL: IR Dump After intel-publish-local-addresses
; CHECK-LABEL: @address_as_number(
; CHECK:       store volatile i64 {{.*}}, ptr %published
define spir_kernel void @address_as_number(ptr addrspace(1) %out, i64 %i) {
  %inside = getelementptr i32, ptr addrspace(3) @tile, i64 %i
  %number = ptrtoint ptr addrspace(3) %inside to i64
  store i64 %number, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @address_only_used(
; CHECK-NOT:   published
; CHECK:       ret void
define spir_kernel void @address_only_used(i64 %i) {
  %inside = getelementptr i32, ptr addrspace(3) @tile, i64 %i
  store i32 1, ptr addrspace(3) %inside
  ret void
}

; CHECK-LABEL: IR Dump After intel-expand-extrema
; CHECK-LABEL: @of_integers(
; CHECK:       icmp ult i32 %a, %b
; CHECK-NEXT:  select
define spir_kernel void @of_integers(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %least = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  store i32 %least, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @of_floats(
; CHECK:       @_Z4fminff(
define spir_kernel void @of_floats(ptr addrspace(1) %out, float %a, float %b) {
  %least = call float @llvm.minnum.f32(float %a, float %b)
  store float %least, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: IR Dump After pocl-name-local-variables
; CHECK:       @address_as_number.tile = {{.*}}addrspace(3)
; CHECK:       @address_only_used.tile = {{.*}}addrspace(3)
; CHECK-NOT:   @of_{{.*}}.tile
; CHECK-LABEL: IR Dump After prepare-spirv
