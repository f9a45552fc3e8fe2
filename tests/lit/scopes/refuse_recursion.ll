; Recursion may not reach a region. Recursion that does not stays a call, which the leader makes.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sed '/; inside/d' %s | sycl-lower -o - | FileCheck %s --check-prefix=TWIN

target triple = "spir64-unknown-unknown"

; CHECK: error: recursion through 'walk' reaches an item region
; CHECK-NEXT: remedy: turn the recursion into a loop
; TWIN: br i1 %is_leader
; TWIN: call void @walk(
define spir_kernel void @kernel(i1 %again) {
  call void @walk(i1 %again)
  call void @region()
  ret void
}

define internal void @walk(i1 %again) {
  call void @region() ; inside
  br i1 %again, label %deeper, label %done
deeper:
  call void @walk(i1 false)
  br label %done
done:
  ret void
}

define internal void @region() !parallel_for_work_item !{} {
  ret void
}
