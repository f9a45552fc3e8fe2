; RUN: sycl-lower %s --passes=inline-regions,intel-restore-optnone,intel-forbid-implicit-vectors,finish-kernels | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: @sub_groups(ptr addrspace(1) %out) [[SUB_GROUPS:#[0-9]+]]
define spir_kernel void @sub_groups(ptr addrspace(1) %out) "sycl-flat" "sycl-was-optnone" "sycl-module-id"="a.cpp" {
  %size = call i32 @_Z18get_sub_group_sizev()
  store i32 %size, ptr addrspace(1) %out
  ret void
}

; CHECK: @plain(ptr addrspace(1) %out) [[PLAIN:#[0-9]+]]
define spir_kernel void @plain(ptr addrspace(1) %out) "sycl-flat" "sycl-was-optnone" {
  store i32 1, ptr addrspace(1) %out
  ret void
}

; CHECK: [[SUB_GROUPS]] = { convergent noimplicitfloat noinline optnone "sycl-lowered" "sycl-module-id"="a.cpp" }
; CHECK: [[PLAIN]] = { convergent "sycl-lowered" }

declare i32 @_Z18get_sub_group_sizev()
