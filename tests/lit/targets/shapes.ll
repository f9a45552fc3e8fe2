; RUN: sycl-lower %s --emit=cl --no-workarounds | FileCheck %s --check-prefix=CL
; RUN: sycl-lower %s --emit=ptx | FileCheck %s --check-prefix=PTX
target triple = "spir64-unknown-unknown"

@tile = internal addrspace(3) global [4 x [16 x float]] undef, align 16

; CL: #pragma OPENCL FP_CONTRACT OFF
; CL-DAG: typedef float4 __attribute__((may_alias, aligned(4))) float4_a4;
; CL-DAG: typedef float4 __attribute__((may_alias)) float4_any;
; CL: __attribute__((reqd_work_group_size(16, 4, 1)))
; CL-NEXT: __attribute__((vec_type_hint(float4)))
; CL-NEXT: kernel void sum(global float *restrict in, global float *out, int count) {
; CL-NEXT: local float tile[64] __attribute__((aligned(16)));
; CL: #pragma unroll 1
; CL-NEXT: for (;;) {
; CL-NEXT: = *(global float4_any *)(in + i);
; CL: barrier(CLK_LOCAL_MEM_FENCE);
; CL: next = i + 4;
; CL-NEXT: if (next >= count) {
; CL-NEXT: break;
; CL: *(global float4_a4 *)out =
; CL: out[7] = tile[
; CL-NOT: goto

; PTX: .entry sum(
; PTX: .reqntid 16, 4, 1
; PTX: .pragma "nounroll";
; PTX: ld.global{{.*}}.v{{[24]}}.b
; PTX: bar.sync
define spir_kernel void @sum(ptr addrspace(1) noalias %in, ptr addrspace(1) %out, i32 %count) !reqd_work_group_size !0 !vec_type_hint !1 {
entry:
  %item = call spir_func i64 @_Z12get_local_idj(i32 0)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds float, ptr addrspace(1) %in, i32 %i
  %four = load <4 x float>, ptr addrspace(1) %from, align 16
  %row = getelementptr inbounds [16 x float], ptr addrspace(3) @tile, i64 %item
  store <4 x float> %four, ptr addrspace(3) %row, align 16
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  %next = add nsw i32 %i, 4
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %done, !llvm.loop !2
done:
  store <4 x float> %four, ptr addrspace(1) %out, align 4
  %at = getelementptr inbounds float, ptr addrspace(3) @tile, i64 %item
  %one = load float, ptr addrspace(3) %at, align 4, !tbaa !4
  %last = getelementptr inbounds i8, ptr addrspace(1) %out, i64 28
  store float %one, ptr addrspace(1) %last, align 4, !tbaa !4
  ret void
}

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)

!0 = !{i32 16, i32 4, i32 1}
!1 = !{<4 x float> poison, i32 0}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.disable"}
!4 = !{!5, !5, i64 0}
!5 = !{!"float", !6, i64 0}
!6 = !{!"Simple C++ TBAA"}
