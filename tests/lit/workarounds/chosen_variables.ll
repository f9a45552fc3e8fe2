; Only the variables that a pointer chooses between are changed for Intel's CPU runtime.
; A second run adds no second offset.
; RUN: sycl-lower %s --passes=inline-regions,intel-keep-variables-apart,intel-keep-variables-apart,intel-pad-chosen-variables -o - | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK: @front = {{.*}} global { [64 x i8], [8 x i32] } undef
; CHECK: @back = {{.*}} global { [64 x i8], [8 x i32] } undef
; CHECK: @plain = {{.*}} global [8 x i32] undef
@front = internal addrspace(3) global [8 x i32] undef
@back = internal addrspace(3) global [8 x i32] undef
@plain = internal addrspace(3) global [8 x i32] undef

; CHECK-LABEL: @shared(
; CHECK: select i1 %c, {{.*}} @front, i64 64), {{.*}} @back, i64 64)
; CHECK: call void @fill({{.*}} @front, i64 64))
; CHECK: call void @fill(ptr addrspace(3) @plain)
define spir_kernel void @shared(i1 %c) #0 {
  %tile = select i1 %c, ptr addrspace(3) @front, ptr addrspace(3) @back
  call void @fill(ptr addrspace(3) %tile)
  call void @fill(ptr addrspace(3) @front)
  call void @fill(ptr addrspace(3) @plain)
  ret void
}

; CHECK-LABEL: @own(
; CHECK-DAG: [[LEFT:%.*]] = getelementptr inbounds [8 x i32], ptr %left, i64 %
; CHECK-DAG: [[RIGHT:%.*]] = getelementptr inbounds [8 x i32], ptr %right, i64 %
; CHECK: select i1 %c, ptr [[LEFT]], ptr [[RIGHT]]
; CHECK: call void @use(ptr {{.*}}%alone)
; CHECK-NEXT: store volatile i8 0, ptr %left
; CHECK-NEXT: store volatile i8 0, ptr %right
; CHECK-NEXT: ret void
define spir_kernel void @own(i1 %c) #0 {
  %left = alloca [8 x i32]
  %right = alloca [8 x i32]
  %alone = alloca [8 x i32]
  %row = select i1 %c, ptr %left, ptr %right
  call void @use(ptr %row)
  call void @use(ptr %alone)
  ret void
}

; An index that a constant bounds is left alone.
; CHECK-LABEL: @indexed(
; CHECK-NOT: store volatile i8
; CHECK: store volatile i8 0, ptr %open
; CHECK-NEXT: ret void
define spir_kernel void @indexed(i64 %n) #0 {
entry:
  %counted = alloca [8 x i32]
  %masked = alloca [8 x i32]
  %open = alloca [8 x i32]
  br label %eight
eight:
  %i = phi i64 [ 0, %entry ], [ %i.next, %eight ]
  %at.i = getelementptr i32, ptr %counted, i64 %i
  call void @use(ptr %at.i)
  %i.next = add i64 %i, 1
  %i.more = icmp ult i64 %i.next, 8
  br i1 %i.more, label %eight, label %some
some:
  %j = phi i64 [ 0, %eight ], [ %j.next, %some ]
  %low = and i64 %j, 7
  %at.low = getelementptr i32, ptr %masked, i64 %low
  call void @use(ptr %at.low)
  %at.j = getelementptr i32, ptr %open, i64 %j
  call void @use(ptr %at.j)
  %j.next = add i64 %j, 1
  %j.more = icmp ult i64 %j.next, %n
  br i1 %j.more, label %some, label %done
done:
  ret void
}

declare void @fill(ptr addrspace(3))
declare void @use(ptr)

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
