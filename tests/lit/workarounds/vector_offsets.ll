; Intel's CPU runtime gets the high bits of a scaled vector of 64 bits wrong, unless the offset is hidden from it.
; RUN: sycl-lower %s --passes=inline-regions,intel-hide-vector-offsets,finish-kernels -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @long_lanes(
; CHECK:       [[OFFSET:%.*]] = select i1 %{{.*}}, <2 x i64> zeroinitializer, <2 x i64> splat (i64 32)
; CHECK:       add <2 x i64> %scaled, [[OFFSET]]
define spir_kernel void @long_lanes(ptr addrspace(1) %out, <2 x i64> %ids) #0 {
  %scaled = shl <2 x i64> %ids, splat (i64 2)
  %total = add <2 x i64> %scaled, splat (i64 32)
  %high = lshr <2 x i64> %total, splat (i64 6)
  store <2 x i64> %high, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @all_bits(
; CHECK-NOT:   select
; CHECK:       add <2 x i64> %scaled, splat (i64 32)
define spir_kernel void @all_bits(ptr addrspace(1) %out, <2 x i64> %ids) #0 {
  %scaled = shl <2 x i64> %ids, splat (i64 2)
  %total = add <2 x i64> %scaled, splat (i64 32)
  store <2 x i64> %total, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
