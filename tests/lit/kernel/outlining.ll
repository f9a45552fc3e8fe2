; RUN: sycl-lower %s --passes=outline-kernels -o - | FileCheck %s --implicit-check-not=@host
; The exported functions of a module from another front end stay.
; RUN: sed 's/"sycl-lower-name"="k"//' %s | sycl-lower --passes=outline-kernels | FileCheck %s --check-prefix=OTHER
; OTHER: define spir_func void @host_only()
target triple = "spir64-unknown-unknown"

; CHECK: @table =
@table = addrspace(1) constant i32 7
@host_count = addrspace(1) global i32 0

; CHECK: define internal spir_func i32 @helper() {
define spir_func i32 @helper() noinline optnone {
  %value = load i32, ptr addrspace(1) @table
  ret i32 %value
}

define spir_func void @host_only() {
  store i32 1, ptr addrspace(1) @host_count
  ret void
}

; CHECK: define spir_kernel void @k(
define spir_kernel void @k(ptr addrspace(1) %out) "sycl-lower-name"="k" {
  %value = call spir_func i32 @helper()
  store i32 %value, ptr addrspace(1) %out
  ret void
}
