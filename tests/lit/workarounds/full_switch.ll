; After a dead end, PoCL takes every barrier for conditional.
; RUN: sycl-lower %s --emit=cl --for-pocl | FileCheck %s
; RUN: sycl-lower %s --emit=cl --no-workarounds | FileCheck %s --check-prefix=OTHERS
; OTHERS: case 2u:

target triple = "spir64-unknown-unknown"

; The default would be a dead end.
; CHECK-LABEL: void full_switch(
; CHECK-NOT:   {{return|case 2}}
; CHECK:       barrier(CLK_GLOBAL_MEM_FENCE);
; CHECK-NEXT:  }
define spir_kernel void @full_switch(ptr addrspace(1) %out, i32 %n) {
entry:
  switch i32 %n, label %never [ i32 0, label %a  i32 1, label %b  i32 2, label %c ]

never:
  unreachable

a:
  %old = atomicrmw add ptr addrspace(1) %out, i32 1 monotonic
  br label %b

b:
  %older = atomicrmw xor ptr addrspace(1) %out, i32 2 monotonic
  br label %c

c:
  call void @_Z7barrierj(i32 2)
  ret void
}

declare void @_Z7barrierj(i32) convergent nounwind
