; RUN: sycl-lower %s --passes=esimd-accesses -o %t.ll
; RUN: FileCheck %s --implicit-check-not=__esimd_v < %t.ll
; RUN: sycl-lower %t.ll --passes=esimd-accesses -o - | diff - %t.ll

; CHECK: @a = global <4 x i32> zeroinitializer, align 16 [[A:#[0-9]+]]
; CHECK: @b = global <4 x i32> zeroinitializer, align 16 #
; CHECK: @three = global <3 x float> zeroinitializer
@a = global { { <4 x i32> } } zeroinitializer, align 16 "genx_volatile" "genx_byte_offset"="2560"
@b = addrspace(1) global { <4 x i32> } zeroinitializer, align 16 "genx_volatile" "genx_byte_offset"="3072"
@three = global { <3 x float> } zeroinitializer "genx_volatile"

; CHECK-LABEL: @front_end_calls(
; CHECK-NEXT: %x = load <4 x i32>, ptr addrspace(4) %object
; CHECK-NEXT: call void @llvm.genx.vstore.v4i32.p0(<4 x i32> %x, ptr @a)
; CHECK-NEXT: %y = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr @a)
; CHECK-NEXT: store <4 x i32> %y, ptr addrspace(4) %object
define void @front_end_calls(ptr addrspace(4) %object) {
  %pin = addrspacecast ptr @a to ptr addrspace(4)
  %x = call <4 x i32> @_Z13__esimd_vload(ptr addrspace(4) %object)
  call void @_Z14__esimd_vstore(ptr addrspace(4) %pin, <4 x i32> %x)
  %y = call <4 x i32> @_Z13__esimd_vload(ptr addrspace(4) %pin)
  call void @_Z14__esimd_vstore(ptr addrspace(4) %object, <4 x i32> %y)
  ret void
}

; CHECK-LABEL: @element(
; CHECK-NEXT: [[OLD:%.*]] = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr @a)
; CHECK-NEXT: [[BITS:%.*]] = bitcast float %x to i32
; CHECK-NEXT: [[NEW:%.*]] = insertelement <4 x i32> [[OLD]], i32 [[BITS]], i32 2
; CHECK-NEXT: call void @llvm.genx.vstore.v4i32.p0(<4 x i32> [[NEW]], ptr @a)
define void @element(float %x) {
  store volatile float %x, ptr getelementptr (i8, ptr @a, i64 8)
  ret void
}

; CHECK-LABEL: @whole_struct(
; CHECK-NEXT: [[V:%.*]] = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr @b)
; CHECK-NEXT: insertvalue { <4 x i32> } undef, <4 x i32> [[V]], 0
define { <4 x i32> } @whole_struct() {
  %x = load { <4 x i32> }, ptr addrspace(1) @b
  ret { <4 x i32> } %x
}

; A copy of the object includes its padding.
; CHECK-LABEL: @padded(
; CHECK-NEXT: [[V:%.*]] = load <3 x float>, ptr %source, align 4
; CHECK-NEXT: call void @llvm.genx.vstore.v3f32.p0(<3 x float> [[V]], ptr @three)
define void @padded(ptr %source) {
  call void @llvm.memcpy.p0.p0.i64(ptr @three, ptr align 4 %source, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: @selected(
; CHECK-NEXT: %pin.number = select i1 %c, i32 1, i32 2
; CHECK-NEXT: [[IS_B:%.*]] = icmp eq i32 %pin.number, 2
; CHECK-NEXT: br i1 [[IS_B]], label %pin.case, label %pin.else
; CHECK: pin.case:
; CHECK-NEXT: call void @llvm.genx.vstore.v4i32.p0(<4 x i32> %x, ptr @b)
; CHECK: pin.else:
; CHECK-NEXT: call void @llvm.genx.vstore.v4i32.p0(<4 x i32> %x, ptr @a)
define void @selected(i1 %c, <4 x i32> %x) {
  %p = select i1 %c, ptr addrspace(4) addrspacecast (ptr @a to ptr addrspace(4)), ptr addrspace(4) addrspacecast (ptr addrspace(1) @b to ptr addrspace(4))
  store <4 x i32> %x, ptr addrspace(4) %p
  ret void
}

; Only the call that is handed a pin is inlined.
; CHECK-LABEL: @passed(
; CHECK-NEXT: call void @llvm.genx.vstore.v4i32.p0(<4 x i32> zeroinitializer, ptr @a)
; CHECK-NEXT: call void @clear(ptr %memory)
; CHECK-NEXT: call void @forced()
define void @passed(ptr %memory) {
  call void @clear(ptr @a)
  call void @clear(ptr %memory)
  call void @forced()
  ret void
}

define void @clear(ptr %p) noinline {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  ret void
}

define void @forced() alwaysinline {
  ret void
}

declare <4 x i32> @_Z13__esimd_vload(ptr addrspace(4))
declare void @_Z14__esimd_vstore(ptr addrspace(4), <4 x i32>)

; CHECK: attributes [[A]] = { "VCByteOffset"="2560" "VCGlobalVariable" "VCVolatile" "genx_byte_offset"="2560" "genx_volatile" }
