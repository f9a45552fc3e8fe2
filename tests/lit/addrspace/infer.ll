; RUN: sycl-lower %s --passes=infer-address-spaces -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: sycl-lower %t.ll --passes=infer-address-spaces -o - | diff %t.ll -
target triple = "spir64-unknown-unknown"

@tile = internal addrspace(3) global [16 x i32] undef

; CHECK-LABEL: @through_loop(
; CHECK-NOT: addrspace(4)
; CHECK: %p = phi ptr addrspace(1) [ %data, %entry ], [ %next, %loop ]
; CHECK: %next = getelementptr i32, ptr addrspace(1) %p, i64 1
; CHECK: icmp ne ptr addrspace(1) %next, %end
; CHECK-NOT: addrspace(4)
define spir_kernel void @through_loop(ptr addrspace(1) %data, ptr addrspace(1) %end) {
entry:
  %first = addrspacecast ptr addrspace(1) %data to ptr addrspace(4)
  %last = addrspacecast ptr addrspace(1) %end to ptr addrspace(4)
  br label %loop
loop:
  %p = phi ptr addrspace(4) [ %first, %entry ], [ %next, %loop ]
  store i32 0, ptr addrspace(4) %p
  %next = getelementptr i32, ptr addrspace(4) %p, i64 1
  %more = icmp ne ptr addrspace(4) %next, %last
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @builtins(
; CHECK-NEXT: %p = select i1 %c, ptr addrspace(3) @tile, ptr addrspace(3) null
; CHECK-NEXT: call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) %p, ptr addrspace(1) %data,
; CHECK-NEXT: @_Z18__spirv_AtomicIAddPU3AS3iiii(ptr addrspace(3) %p,
; CHECK-NEXT: @_Z6vload4mPU3AS1Kf(i64 0, ptr addrspace(1) %data)
define spir_kernel void @builtins(ptr addrspace(1) %data, i1 %c) {
  %from = addrspacecast ptr addrspace(1) %data to ptr addrspace(4)
  %p = select i1 %c, ptr addrspace(4) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(4)), ptr addrspace(4) null
  call void @llvm.memcpy.p4.p4.i64(ptr addrspace(4) %p, ptr addrspace(4) %from, i64 64, i1 false)
  %old = call spir_func i32 @_Z18__spirv_AtomicIAddPiiii(ptr addrspace(4) %p, i32 2, i32 0, i32 1)
  %four = call spir_func <4 x float> @_Z6vload4mPU3AS4Kf(i64 0, ptr addrspace(4) %from)
  ret void
}

; A pointer that is global on one path and local on the other stays generic.
; CHECK-LABEL: @mixed(
; CHECK: %p = select i1 %c, ptr addrspace(4) %far, ptr addrspace(4) addrspacecast
; CHECK: store i32 1, ptr addrspace(4) %p
define spir_kernel void @mixed(ptr addrspace(1) %data, i1 %c) {
  %far = addrspacecast ptr addrspace(1) %data to ptr addrspace(4)
  %p = select i1 %c, ptr addrspace(4) %far, ptr addrspace(4) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(4))
  store i32 1, ptr addrspace(4) %p
  ret void
}

declare spir_func i32 @_Z18__spirv_AtomicIAddPiiii(ptr addrspace(4), i32, i32, i32)
declare spir_func <4 x float> @_Z6vload4mPU3AS4Kf(i64, ptr addrspace(4))
