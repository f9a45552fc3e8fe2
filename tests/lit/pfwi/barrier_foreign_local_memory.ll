; Local memory that comes from elsewhere, here in a struct argument, is shared like any other.
; RUN: sycl-lower %s --passes=guard-side-effects,place-barriers -o - | FileCheck %s
; RUN: sed '/^  store/d' %s | sycl-lower --passes=guard-side-effects,place-barriers -o - | FileCheck %s --check-prefix=TWIN

target triple = "spir64-unknown-unknown"

; CHECK: call void @write(
; CHECK: call {{.*}}ControlBarrieriii(i32 2, i32 2, i32 272)
; CHECK-NEXT: call void @read(
; TWIN: call void @write(
; TWIN-NOT: call {{.*}}ControlBarrier
define spir_kernel void @kernel(ptr byval({ ptr addrspace(3) }) %argument) #0 {
  %memory = load ptr addrspace(3), ptr %argument
  call void @write(ptr addrspace(3) %memory)
  call void @read(ptr addrspace(3) %memory)
  ret void
}

define internal void @write(ptr addrspace(3) %memory) #1 {
  store i32 1, ptr addrspace(3) %memory
  ret void
}

define internal void @read(ptr addrspace(3) %memory) #1 {
  %value = load i32, ptr addrspace(3) %memory
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
