; Items that read what other items wrote need a barrier. Items that read their own element do not.
; RUN: sycl-lower %s --passes=place-barriers --remarks -o - 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t
; RUN: sed 's/%%id, 1$/%%id, 0/' %s | sycl-lower --passes=place-barriers -o - | not grep Barrier

target triple = "spir64-unknown-unknown"

@tile = internal addrspace(3) global [9 x i32] undef

; REMARK: remark: barrier (local): items write 'tile', then items read 'tile' [place-barriers]
; CHECK: call void @write()
; CHECK-NEXT: call {{.*}}ControlBarrieriii(i32 2, i32 2, i32 272)
; CHECK-NEXT: call void @read()
; CHECK-NEXT: ret void
define spir_kernel void @kernel() #0 {
  call void @write()
  call void @read()
  ret void
}

define internal void @write() #1 {
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %at = getelementptr i32, ptr addrspace(3) @tile, i64 %id
  store i32 1, ptr addrspace(3) %at
  ret void
}

define internal void @read() #1 {
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %index = add i64 %id, 1
  %at = getelementptr i32, ptr addrspace(3) @tile, i64 %index
  %value = load i32, ptr addrspace(3) %at
  ret void
}

declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32) nounwind willreturn memory(none)

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
