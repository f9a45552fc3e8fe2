; A variable goes to local memory if the program can tell where it is, and stays private if it cannot.
; RUN: sycl-lower %s --passes=promote-group-variables --remarks --disable-output 2>&1 | FileCheck %s --implicit-check-not=remark:

target triple = "spir64-unknown-unknown"

; CHECK: remark: 'cast' (4 bytes) goes to local memory: it is used as a local pointer
; CHECK: remark: 'atomic' (4 bytes) goes to local memory: it is accessed atomically
; CHECK: remark: 'passed' (4 bytes) goes to local memory: its address escapes
define spir_kernel void @kernel() #0 {
  %cast = alloca i32
  %atomic = alloca i32
  %passed = alloca i32
  %copied = alloca i32
  %generic = addrspacecast ptr %cast to ptr addrspace(4)
  %local = addrspacecast ptr addrspace(4) %generic to ptr addrspace(3)
  %old = atomicrmw add ptr %atomic, i32 1 monotonic
  %argument = addrspacecast ptr %passed to ptr addrspace(4)
  call void @unknown(ptr addrspace(4) %argument, ptr byval(i32) %copied)
  ret void
}

declare void @unknown(ptr addrspace(4), ptr byval(i32))

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
