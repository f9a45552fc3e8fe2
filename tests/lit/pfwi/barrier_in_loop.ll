; A hazard from one round to the next needs a barrier in the loop. One with the code before it is settled before it.
; RUN: sycl-lower %s --passes=place-barriers -o - | FileCheck %s --check-prefix=INSIDE --implicit-check-not='call {{.*}}Barrier'
; RUN: sed '/; each round/d' %s | sycl-lower --passes=place-barriers -o - | FileCheck %s --check-prefix=BEFORE --implicit-check-not='call {{.*}}Barrier'

target triple = "spir64-unknown-unknown"

; INSIDE: loop:
; INSIDE-NEXT: call {{.*}}ControlBarrier
; BEFORE: call {{.*}}ControlBarrier
; BEFORE-NEXT: br label %loop
define spir_kernel void @kernel(ptr addrspace(3) %tile, i1 %again) #0 {
  call void @fill(ptr addrspace(3) %tile)
  br label %loop
loop:
  call void @step(ptr addrspace(3) %tile)
  br i1 %again, label %loop, label %done
done:
  ret void
}

define internal void @fill(ptr addrspace(3) %tile) #1 {
  store i32 0, ptr addrspace(3) %tile
  ret void
}

define internal void @step(ptr addrspace(3) %tile) #1 {
  %value = load i32, ptr addrspace(3) %tile
  store i32 1, ptr addrspace(3) %tile ; each round
  ret void
}

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
