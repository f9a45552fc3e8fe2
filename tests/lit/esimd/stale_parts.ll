; RUN: sycl-lower %s --passes=esimd-stale-reads -o %t.ll
; RUN: FileCheck %s --implicit-check-not='@pin.copy' < %t.ll
; RUN: sycl-lower %t.ll --passes=esimd-stale-reads -o - | diff - %t.ll

@pin = global <32 x i32> zeroinitializer "genx_volatile" "genx_byte_offset"="2560"
@small = global <2 x i32> zeroinitializer "genx_volatile" "genx_byte_offset"="3072"

; CHECK: @pin.copy = internal global <1 x i32>
; CHECK: @pin.copy.1 = internal global <4 x i32>
; CHECK: @pin.copy.2 = internal global <32 x i32>
; CHECK: @small.copy = internal global <2 x i32>

; CHECK-LABEL: @a_sum_and_a_part(
; CHECK: [[SUM:%.*]] = add i32 %a, %b
; CHECK-NEXT: [[LANE:%.*]] = bitcast i32 [[SUM]] to <1 x i32>
; CHECK-NEXT: vstore.v1i32.p0(<1 x i32> [[LANE]], ptr @pin.copy)
; CHECK-NEXT: vload.v1i32.p0(ptr @pin.copy)
; CHECK-COUNT-2: ptr @pin.copy.1)
define spir_kernel void @a_sum_and_a_part(ptr addrspace(1) %p, ptr addrspace(1) %q, <32 x i32> %y) {
  %old = call <32 x i32> @llvm.genx.vload.v32i32.p0(ptr @pin)
  %a = extractelement <32 x i32> %old, i32 0
  %b = extractelement <32 x i32> %old, i32 9
  %sum = add i32 %a, %b
  %part = shufflevector <32 x i32> %old, <32 x i32> poison, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  call void @llvm.genx.vstore.v32i32.p0(<32 x i32> %y, ptr @pin)
  store i32 %sum, ptr addrspace(1) %p
  store <4 x i32> %part, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @taken_after_the_write(
; CHECK-COUNT-2: ptr @pin.copy.2)
define spir_kernel void @taken_after_the_write(ptr addrspace(1) %p, <32 x i32> %y) {
  %old = call <32 x i32> @llvm.genx.vload.v32i32.p0(ptr @pin)
  %a = extractelement <32 x i32> %old, i32 0
  call void @llvm.genx.vstore.v32i32.p0(<32 x i32> %y, ptr @pin)
  %b = extractelement <32 x i32> %old, i32 9
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

; Each copy takes a whole register.
; CHECK-LABEL: @parts_would_take_more(
; CHECK-COUNT-2: ptr @small.copy)
define spir_kernel void @parts_would_take_more(ptr addrspace(1) %p, <2 x i32> %y) {
  %old = call <2 x i32> @llvm.genx.vload.v2i32.p0(ptr @small)
  %a = extractelement <2 x i32> %old, i32 0
  %b = extractelement <2 x i32> %old, i32 1
  call void @llvm.genx.vstore.v2i32.p0(<2 x i32> %y, ptr @small)
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

declare <32 x i32> @llvm.genx.vload.v32i32.p0(ptr)
declare void @llvm.genx.vstore.v32i32.p0(<32 x i32>, ptr)
declare <2 x i32> @llvm.genx.vload.v2i32.p0(ptr)
declare void @llvm.genx.vstore.v2i32.p0(<2 x i32>, ptr)
