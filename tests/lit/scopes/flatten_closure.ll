; What items only read becomes a value; what they write stays in memory. Both ways of passing a closure dissolve.
; RUN: sycl-lower %s --passes=spread-scopes,flatten-group-code -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

%closure = type { ptr, ptr }

; CHECK-LABEL: @kernel(
; CHECK-NEXT: %written = alloca i32
; CHECK-NOT: alloca
; CHECK: call {{.*}}@sycl.region_begin
; CHECK: store i32 7, ptr %written
; CHECK: call {{.*}}@sycl.region_end
; CHECK: call {{.*}}@sycl.region_begin
; CHECK: store i32 7, ptr %written
; CHECK: call {{.*}}@sycl.region_end
define spir_kernel void @kernel() {
  %read = alloca i32
  %written = alloca i32
  %closure = alloca %closure
  store i32 7, ptr %read
  store ptr %read, ptr %closure
  %second = getelementptr %closure, ptr %closure, i32 0, i32 1
  store ptr %written, ptr %second
  call void @by_value(ptr byval(%closure) %closure)
  call void @by_pointer(ptr %closure)
  ret void
}

define internal void @by_value(ptr byval(%closure) %closure) !parallel_for_work_item !{} {
  call void @item(ptr %closure)
  ret void
}

define internal void @by_pointer(ptr %closure) !parallel_for_work_item !{} {
  call void @item(ptr %closure)
  ret void
}

define internal void @item(ptr %closure) !work_item_scope !{} {
  %from = load ptr, ptr %closure
  %second = getelementptr %closure, ptr %closure, i32 0, i32 1
  %to = load ptr, ptr %second
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}
