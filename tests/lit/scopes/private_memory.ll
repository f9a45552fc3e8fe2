; private_memory is per item, also in an array. An object with shared parts too gets a twin for each item.
; RUN: sycl-lower %s --passes=spread-scopes,flatten-group-code,split-private-memory -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

%"class.sycl::_V1::private_memory" = type { i32 }
%state = type { i32, %"class.sycl::_V1::private_memory" }

; CHECK-DAG: %array = alloca {{.*}}, !work_item_scope
; CHECK-DAG: %state.own = alloca %state, {{.*}}!work_item_scope
; CHECK-DAG: %state = alloca %state, align {{[0-9]+$}}
; CHECK: store i32 1, ptr %array
; CHECK: [[OWN:%[^ ]+]] = getelementptr {{.*}} ptr %state.own,
; CHECK: store i32 2, ptr [[OWN]]
; CHECK: store i32 3, ptr %state,
define spir_kernel void @kernel() {
  %array = alloca [2 x %"class.sycl::_V1::private_memory"]
  %state = alloca %state
  call void @region(ptr %array, ptr %state)
  ret void
}

define internal void @region(ptr %array, ptr %state) !parallel_for_work_item !{} {
  %element = call ptr @_ZN4sycl3_V114private_memoryIiLi1EEclEv(ptr %array)
  store i32 1, ptr %element
  %member = getelementptr %state, ptr %state, i32 0, i32 1
  %own = call ptr @_ZN4sycl3_V114private_memoryIiLi1EEclEv(ptr %member)
  store i32 2, ptr %own
  store i32 3, ptr %state
  ret void
}

define internal ptr @_ZN4sycl3_V114private_memoryIiLi1EEclEv(ptr %this) {
  ret ptr %this
}
