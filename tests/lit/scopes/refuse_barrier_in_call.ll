; The leader would wait for ever at a barrier in a function that stays a call. Inlined, the barrier simply goes.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sed '/; recursive/d' %s | sycl-lower -o - | FileCheck %s --check-prefix=TWIN

target triple = "spir64-unknown-unknown"

; CHECK: error: group code calls 'wait', which holds a barrier or a collective and cannot be inlined
; TWIN-NOT: Barrier
define spir_kernel void @kernel(i1 %again) !work_group_scope !{} {
  call void @wait(i1 %again)
  ret void
}

define internal void @wait(i1 %again) {
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  br i1 %again, label %deeper, label %done
deeper:
  call void @wait(i1 false) ; recursive
  br label %done
done:
  ret void
}

declare void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)
