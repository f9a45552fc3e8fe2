; DPC++ puts an array of private_memory in local memory. Its type brings it back; other local arrays stay.
; RUN: sycl-lower %s --passes=split-private-memory -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

%"class.sycl::_V1::private_memory" = type { i32 }

; CHECK-NOT: @own =
; CHECK: @tile =
@own = internal addrspace(3) global [2 x %"class.sycl::_V1::private_memory"] undef
@tile = internal addrspace(3) global [2 x i32] undef

; CHECK: %own = alloca [2 x {{.*}}, !work_item_scope
; CHECK: store i32 2, ptr addrspace(3) @tile
define spir_kernel void @kernel() !work_group_scope !{} {
  store i32 1, ptr addrspace(4) addrspacecast (ptr addrspace(3) @own to ptr addrspace(4))
  store i32 2, ptr addrspace(3) @tile
  ret void
}
