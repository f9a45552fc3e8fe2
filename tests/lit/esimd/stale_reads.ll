; RUN: sycl-lower %s --passes=esimd-stale-reads -o %t.ll
; RUN: FileCheck %s --implicit-check-not='ptr @pin.copy' < %t.ll
; RUN: sycl-lower %t.ll --passes=esimd-stale-reads -o - | diff - %t.ll

@pin = global <4 x i32> zeroinitializer "genx_volatile" "genx_byte_offset"="2560"
@other = global <4 x i32> zeroinitializer "genx_volatile" "genx_byte_offset"="3072"

; CHECK-LABEL: @used_after_write(
; CHECK-NEXT: [[READ:%.*]] = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr @pin)
; CHECK-NEXT: vstore.v4i32.p0(<4 x i32> [[READ]], ptr @pin.copy)
; CHECK-NEXT: %old = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr @pin.copy)
define spir_kernel void @used_after_write(ptr addrspace(1) %p, <4 x i32> %y) {
  %old = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr @pin)
  call void @llvm.genx.vstore.v4i32.p0(<4 x i32> %y, ptr @pin)
  store <4 x i32> %old, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @written_in_the_other_branch_or_to_another_pin(
define spir_kernel void @written_in_the_other_branch_or_to_another_pin(ptr addrspace(1) %p, <4 x i32> %y, i1 %c) {
  %old = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr @pin)
  br i1 %c, label %write, label %use
write:
  call void @llvm.genx.vstore.v4i32.p0(<4 x i32> %y, ptr @pin)
  ret void
use:
  call void @llvm.genx.vstore.v4i32.p0(<4 x i32> %y, ptr @other)
  store <4 x i32> %old, ptr addrspace(1) %p
  ret void
}

; The back end folds the two additions into one, after the write.
; CHECK-LABEL: @computed_before_the_write(
; CHECK-COUNT-2: ptr @pin.copy.1)
define spir_kernel void @computed_before_the_write(ptr addrspace(1) %p, <4 x i32> %y) {
  %old = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr @pin)
  %t = add <4 x i32> %old, splat (i32 1)
  call void @llvm.genx.vstore.v4i32.p0(<4 x i32> %y, ptr @pin)
  %u = add <4 x i32> %t, splat (i32 2)
  store <4 x i32> %u, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @stores_what_the_pin_holds(
define spir_kernel void @stores_what_the_pin_holds(ptr addrspace(1) %p) {
  %old = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr @pin)
  %new = add <4 x i32> %old, splat (i32 1)
  call void @llvm.genx.vstore.v4i32.p0(<4 x i32> %new, ptr @pin)
  store <4 x i32> %new, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @through_an_alloca(
; CHECK-COUNT-2: ptr @pin.copy.2)
define spir_kernel void @through_an_alloca(ptr addrspace(1) %p, <4 x i32> %y) {
  %local = alloca <4 x i32>
  %old = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr @pin)
  store <4 x i32> %old, ptr %local
  call void @llvm.genx.vstore.v4i32.p0(<4 x i32> %y, ptr @pin)
  %again = load <4 x i32>, ptr %local
  store <4 x i32> %again, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @handed_to_a_writer(
; CHECK-COUNT-2: ptr @pin.copy.3)
define spir_kernel void @handed_to_a_writer() {
  %old = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr @pin)
  call void @writer(<4 x i32> %old)
  ret void
}

define void @writer(<4 x i32> %x) noinline {
  call void @llvm.genx.vstore.v4i32.p0(<4 x i32> zeroinitializer, ptr @pin)
  call void @llvm.genx.vstore.v4i32.p0(<4 x i32> %x, ptr @other)
  ret void
}

; Unrolled, this loop would write the copy while %previous still stands for it.
; CHECK-LABEL: @round_a_loop(
; CHECK-COUNT-2: ptr @pin.copy.4)
; CHECK: br i1 {{.*}} !llvm.loop [[LOOP:![0-9]+]]
define spir_kernel void @round_a_loop(<4 x i32> %y, i1 %c) {
entry:
  br label %loop
loop:
  %previous = phi <4 x i32> [ %y, %entry ], [ %current, %loop ]
  %current = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr @pin)
  %next = mul <4 x i32> %current, %previous
  call void @llvm.genx.vstore.v4i32.p0(<4 x i32> %next, ptr @pin)
  br i1 %c, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @updated_in_a_loop(
; CHECK: br i1 %c, label %loop, label %done{{$}}
define spir_kernel void @updated_in_a_loop(<4 x i32> %y, i1 %c) {
entry:
  br label %loop
loop:
  %current = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr @pin)
  %next = mul <4 x i32> %current, %y
  call void @llvm.genx.vstore.v4i32.p0(<4 x i32> %next, ptr @pin)
  br i1 %c, label %loop, label %done
done:
  ret void
}

declare <4 x i32> @llvm.genx.vload.v4i32.p0(ptr)
declare void @llvm.genx.vstore.v4i32.p0(<4 x i32>, ptr)

; CHECK: [[LOOP]] = distinct !{[[LOOP]], [[ROLLED:![0-9]+]]}
; CHECK: [[ROLLED]] = !{!"llvm.loop.unroll.disable"}
