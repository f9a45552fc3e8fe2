; A fence, a releasing atomic, a volatile access and an unknown call conflict with all memory. A relaxed atomic does not.
; RUN: sycl-lower %s --passes=guard-side-effects,place-barriers --remarks --disable-output 2>&1 | FileCheck %s --implicit-check-not=remark:

target triple = "spir64-unknown-unknown"

; CHECK: in 'fence': remark: barrier (global): items write global memory, then the leader may touch any shared memory
define spir_kernel void @fence(ptr addrspace(1) %out) #0 {
  call void @write(ptr addrspace(1) %out)
  fence seq_cst
  ret void
}

; CHECK: in 'release': remark: barrier (global)
define spir_kernel void @release(ptr addrspace(1) %out, ptr addrspace(3) %flag) #0 {
  call void @write(ptr addrspace(1) %out)
  store atomic i32 1, ptr addrspace(3) %flag release, align 4
  ret void
}

; CHECK: in 'volatile': remark: barrier (global)
define spir_kernel void @volatile(ptr addrspace(1) %out, ptr addrspace(3) %flag) #0 {
  call void @write(ptr addrspace(1) %out)
  store volatile i32 1, ptr addrspace(3) %flag
  ret void
}

; CHECK: in 'call': remark: barrier (global)
define spir_kernel void @call(ptr addrspace(1) %out) #0 {
  call void @write(ptr addrspace(1) %out)
  call void @unknown()
  ret void
}

define spir_kernel void @relaxed(ptr addrspace(1) %out, ptr addrspace(3) %flag) #0 {
  call void @write(ptr addrspace(1) %out)
  store atomic i32 1, ptr addrspace(3) %flag monotonic, align 4
  ret void
}

define internal void @write(ptr addrspace(1) %out) #1 {
  store i32 1, ptr addrspace(1) %out
  ret void
}

declare void @unknown()

attributes #0 = { "sycl-flat" "sycl-lower-dimensions"="1" }
attributes #1 = { "sycl-item-body" }
