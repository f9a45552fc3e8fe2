; PoCL gives wrong values for barriers in branches, and crashes on a loop with two entries.
; RUN: sycl-lower %s --emit=cl --for-pocl | FileCheck %s
; RUN: sycl-lower %s --emit=cl --no-workarounds | FileCheck %s --check-prefix=OTHERS
; OTHERS: #pragma
; OTHERS-NOT: {{switch|round|CLK_LOCAL_MEM_FENCE.;[[:space:]]+barrier}}

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: void in_branches(
; CHECK:       for (;;) {
; CHECK-NEXT:    switch (
; CHECK:         barrier(
; CHECK-NEXT:    barrier(
; CHECK-NOT:     barrier(
define spir_kernel void @in_branches(ptr addrspace(1) %out, i32 %n) {
entry:
  %test = icmp eq i32 %n, 0
  br i1 %test, label %left, label %right

left:
  call void @_Z7barrierj(i32 2)
  store i32 1, ptr addrspace(1) %out
  br label %done

right:
  store i32 2, ptr addrspace(1) %out
  call void @_Z7barrierj(i32 1)
  br label %done

done:
  ret void
}

; CHECK-LABEL: void two_entries(
; CHECK:       for (;;) {
; CHECK:         volatile
; CHECK:         switch (
define spir_kernel void @two_entries(ptr addrspace(1) %out, i32 %n) {
entry:
  %test = icmp eq i32 %n, 0
  br i1 %test, label %first, label %second

first:
  %old = atomicrmw add ptr addrspace(1) %out, i32 1 monotonic
  br label %second

second:
  %seen = atomicrmw add ptr addrspace(1) %out, i32 2 monotonic
  %again = icmp ult i32 %seen, 9
  br i1 %again, label %first, label %done

done:
  ret void
}

; CHECK-LABEL: void plain_loop(
; CHECK-NOT:   switch
; CHECK:       barrier(CLK_LOCAL_MEM_FENCE);
; CHECK-NOT:   get_local_id
define spir_kernel void @plain_loop(ptr addrspace(1) %out, i32 %n) {
entry:
  %test = icmp eq i32 %n, 0
  br i1 %test, label %done, label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr addrspace(1) %out
  call void @_Z7barrierj(i32 1)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}

; CHECK-LABEL: void array_outlives_loop(
; CHECK:       *(volatile uchar *)[[OWN:[a-z0-9]+]] = (uchar)0;
; CHECK-NOT:   switch
; CHECK:       barrier(
; CHECK:       *(volatile uchar *)[[OWN]] = (uchar)0;
define spir_kernel void @array_outlives_loop(ptr addrspace(1) %out, i32 %n) {
entry:
  %own = alloca [4 x i32]
  %at = getelementptr i32, ptr %own, i32 %n
  store volatile i32 %n, ptr %at
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @_Z7barrierj(i32 1)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  %kept = load volatile i32, ptr %at
  store i32 %kept, ptr addrspace(1) %out
  ret void
}

; PoCL would put barriers of its own into this loop.
; CHECK-LABEL: void loop_in_branch(
; CHECK:       get_local_id(0)
; CHECK:       for (;;) {
; CHECK:       if (!((next < n) & ({{.*}} != (local_id_x ^ 0xffffffffffffffffUL)))) {
define spir_kernel void @loop_in_branch(ptr addrspace(1) %out, i32 %n) {
entry:
  call void @_Z7barrierj(i32 1)
  %test = icmp eq i32 %n, 0
  br i1 %test, label %other, label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = atomicrmw add ptr addrspace(1) %out, i32 %i monotonic
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done

other:
  store i32 1, ptr addrspace(1) %out
  br label %done

done:
  ret void
}

; The optimiser would share the two stores, and so give the loop a second entry.
; CHECK-LABEL: void tests_in_the_middle(
; CHECK:       for (;;) {
; CHECK:       if (i >= limit) {
; CHECK:       *out = i;
; CHECK-NEXT:  if (!(true & (v{{[0-9]+}} != v{{[0-9]+}}))) {
define spir_kernel void @tests_in_the_middle(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) {
entry:
  store i32 7, ptr addrspace(1) %out
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_given = icmp ne i32 %n, 0
  br i1 %is_given, label %read, label %test

read:
  %given = load volatile i32, ptr addrspace(1) %in
  br label %test

test:
  %limit = phi i32 [ 2, %loop ], [ %given, %read ]
  %again = icmp ult i32 %i, %limit
  br i1 %again, label %latch, label %done

latch:
  %next = add i32 %i, 1
  store i32 %i, ptr addrspace(1) %out
  br label %loop

done:
  ret void
}

; The new exit is one more way round the outer loop.
; CHECK-LABEL:   void leaves_to_a_header(
; CHECK:         if (!(true & (
define spir_kernel void @leaves_to_a_header(ptr addrspace(1) %p) {
entry:
  br label %outer

outer:
  %goes_on = load volatile i1, ptr addrspace(1) %p
  br i1 %goes_on, label %inner, label %done

inner:
  %is_odd = load volatile i1, ptr addrspace(1) %p
  br i1 %is_odd, label %odd, label %test

odd:
  store volatile i8 1, ptr addrspace(1) %p
  br label %test

test:
  %again = load volatile i1, ptr addrspace(1) %p
  br i1 %again, label %latch, label %outer

latch:
  store volatile i8 2, ptr addrspace(1) %p
  br label %inner

done:
  ret void
}

declare void @_Z7barrierj(i32) convergent nounwind
