; Linking gives structs of one layout one name. What items write without operator() is no private_memory.
; RUN: sycl-lower %s --passes=spread-scopes,flatten-group-code,split-private-memory -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

%"class.sycl::_V1::private_memory" = type { i32 }

; CHECK: %own = alloca {{.*}}, !work_item_scope
; CHECK: %counter = alloca {{.*}}, align {{[0-9]+$}}
define spir_kernel void @kernel() {
  %own = alloca %"class.sycl::_V1::private_memory"
  %counter = alloca %"class.sycl::_V1::private_memory"
  call void @region(ptr %own, ptr %counter)
  ret void
}

define internal void @region(ptr %own, ptr %counter) !parallel_for_work_item !{} {
  %value = call ptr @_ZN4sycl3_V114private_memoryIiLi1EEclEv(ptr %own)
  store i32 1, ptr %value
  store i32 2, ptr %counter
  ret void
}

define internal ptr @_ZN4sycl3_V114private_memoryIiLi1EEclEv(ptr %this) {
  ret ptr %this
}
