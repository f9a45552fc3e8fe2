; Atomics conflict with atomics across a region's edge. Relaxed ones leave other memory alone.
; RUN: sycl-lower %s --passes=place-barriers -o - | FileCheck %s
; RUN: sed 's/@second(ptr addrspace(3) %%a)/@second(ptr addrspace(3) %%b)/' %s | sycl-lower --passes=place-barriers -o - | not grep Barrier
; An atomic load does too, since OpenCL C 1.2 spells it as an update.
; RUN: sed 's/atomicrmw add \(.*\), i32 1 monotonic/load atomic i32, \1 monotonic, align 4/' %s | sycl-lower --passes=place-barriers -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: call void @first(
; CHECK-NEXT: call {{.*}}ControlBarrier
define spir_kernel void @kernel(ptr addrspace(3) %a, ptr addrspace(3) %b) #0 {
  call void @first(ptr addrspace(3) %a)
  call void @second(ptr addrspace(3) %a)
  ret void
}

define internal void @first(ptr addrspace(3) %counter) #1 {
  %old = atomicrmw add ptr addrspace(3) %counter, i32 1 monotonic
  ret void
}

define internal void @second(ptr addrspace(3) %counter) #1 {
  %old = atomicrmw add ptr addrspace(3) %counter, i32 1 monotonic
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
