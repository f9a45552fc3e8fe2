; The items that skip a call that never returns must return, or LLVM would conclude that none skips it.
; RUN: sycl-lower %s --passes=guard-side-effects,inline-regions -o - | FileCheck %s --implicit-check-not=llvm.assume

target triple = "spir64-unknown-unknown"

; CHECK: br i1 {{%.*}}, label %leader
; CHECK: leader:
; CHECK-NEXT: call void @fail()
define spir_kernel void @kernel(i1 %failed, ptr addrspace(1) %out) #0 {
  br i1 %failed, label %stop, label %go
stop:
  call void @fail()
  unreachable
go:
  call void @region(ptr addrspace(1) %out)
  ret void
}

define internal void @region(ptr addrspace(1) %out) #1 {
  store i32 1, ptr addrspace(1) %out
  ret void
}

declare void @fail() noreturn

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
