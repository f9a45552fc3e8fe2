; Item code in another file would not find its own private_memory inside a shared object. A lone one it finds.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sed 's/type { i32, /type { /' %s | sycl-lower --disable-output

target triple = "spir64-unknown-unknown"

%"class.sycl::_V1::private_memory" = type { i32 }
%state = type { i32, %"class.sycl::_V1::private_memory" }

; CHECK: error: 'step(state&, sycl::h_item<1>)' may reach a private_memory inside a shared object, but is not inlined
define spir_kernel void @kernel() {
  %state = alloca %state
  %generic = addrspacecast ptr %state to ptr addrspace(4)
  call void @region(ptr addrspace(4) %generic)
  ret void
}

define internal void @region(ptr addrspace(4) %state) !parallel_for_work_item !{} {
  call void @_Z4stepR5stateN4sycl3_V16h_itemILi1EEE(ptr addrspace(4) %state)
  ret void
}

declare void @_Z4stepR5stateN4sycl3_V16h_itemILi1EEE(ptr addrspace(4))
