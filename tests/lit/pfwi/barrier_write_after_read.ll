; The leader may not overwrite what items still read. Another variable it may.
; RUN: sycl-lower %s --passes=guard-side-effects,place-barriers --remarks -o - 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t
; RUN: sed 's/1, ptr addrspace(3) @value/1, ptr addrspace(3) @other/' %s | sycl-lower --passes=guard-side-effects,place-barriers -o - | not grep Barrier

target triple = "spir64-unknown-unknown"

@value = internal addrspace(3) global i32 undef
@other = internal addrspace(3) global i32 undef

; REMARK: barrier (local): items read 'value', then the leader writes 'value'
; CHECK: call void @read()
; CHECK-NEXT: call {{.*}}ControlBarrier
; CHECK-NEXT: br i1 %is_leader
define spir_kernel void @kernel() #0 {
  call void @read()
  store i32 1, ptr addrspace(3) @value
  ret void
}

define internal void @read() #1 {
  %value = load i32, ptr addrspace(3) @value
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
