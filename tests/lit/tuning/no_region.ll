; Group code alone has nothing to coarsen.
; RUN: sycl-lower %s --device=cpu --remarks --disable-output 2>&1 | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: remark: not tuned: it has no item region
define spir_kernel void @kernel(ptr addrspace(1) %out) !work_group_scope !{} {
  store i32 1, ptr addrspace(1) %out
  ret void
}
