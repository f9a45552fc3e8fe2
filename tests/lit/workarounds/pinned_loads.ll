; RUN: sycl-lower %s --emit=cl --for-pocl | FileCheck %s
; RUN: sycl-lower %s --emit=cl --no-workarounds | FileCheck %s --check-prefix=OTHERS
; OTHERS-NOT: volatile

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: void across_barrier(
; CHECK:       volatile global uint *)kept
; CHECK-NOT:   volatile
define spir_kernel void @across_barrier(ptr addrspace(1) %kept, ptr addrspace(1) %spent) {
  %old = load i32, ptr addrspace(1) %kept
  %sum = add i32 %old, 1
  %copied = load i32, ptr addrspace(1) %spent
  store i32 %copied, ptr addrspace(1) %kept
  call void @_Z7barrierj(i32 2)
  store i32 %sum, ptr addrspace(1) %spent
  ret void
}

; CHECK-LABEL: void no_barrier(
; CHECK-NOT:   volatile
define spir_kernel void @no_barrier(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %value = load i32, ptr addrspace(1) %in
  %test = icmp sgt i32 %value, 0
  br i1 %test, label %write, label %done

write:
  store i32 %value, ptr addrspace(1) %out
  br label %done

done:
  ret void
}

declare void @_Z7barrierj(i32) convergent nounwind
