; One barrier serves a local and a later global hazard, and gets both fences. Without the second it has one.
; RUN: sycl-lower %s --passes=place-barriers -o - | FileCheck %s -DFENCE=784 --implicit-check-not='call {{.*}}Barrier'
; RUN: sed '/; global/d' %s | sycl-lower --passes=place-barriers -o - | FileCheck %s -DFENCE=272

target triple = "spir64-unknown-unknown"

; CHECK: call void @write(
; CHECK-NEXT: call {{.*}}ControlBarrieriii(i32 2, i32 2, i32 [[FENCE]])
define spir_kernel void @kernel(ptr addrspace(3) %local, ptr addrspace(1) %global) #0 {
  call void @write(ptr addrspace(3) %local, ptr addrspace(1) %global)
  %first = load i32, ptr addrspace(3) %local
  %second = load i32, ptr addrspace(1) %global ; global
  ret void
}

define internal void @write(ptr addrspace(3) %local, ptr addrspace(1) %global) #1 {
  store i32 1, ptr addrspace(3) %local
  store i32 1, ptr addrspace(1) %global
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
