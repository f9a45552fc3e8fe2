; Where one physical item runs the group, atomics on its local memory become plain. Those on global memory stay.
; RUN: sycl-lower %s --device=cpu -o - | FileCheck %s --implicit-check-not='call {{.*}}AtomicIAddPU3AS3'

target triple = "spir64-unknown-unknown"

; CHECK: call {{.*}}AtomicIAddPU3AS1
define spir_kernel void @kernel(ptr addrspace(1) %total) "sycl-lower-dimensions"="1" !work_group_scope !{} {
  %count = alloca i32
  store i32 0, ptr %count
  call void @region(ptr %count)
  %value = load i32, ptr %count
  %old = call i32 @_Z18__spirv_AtomicIAddPU3AS1iiii(ptr addrspace(1) %total, i32 1, i32 0, i32 %value)
  ret void
}

define internal void @region(ptr %count) !parallel_for_work_item !{} {
  %generic = addrspacecast ptr %count to ptr addrspace(4)
  %local = addrspacecast ptr addrspace(4) %generic to ptr addrspace(3)
  %old = call i32 @_Z18__spirv_AtomicIAddPU3AS3iiii(ptr addrspace(3) %local, i32 2, i32 0, i32 1)
  ret void
}

declare i32 @_Z18__spirv_AtomicIAddPU3AS1iiii(ptr addrspace(1), i32, i32, i32)
declare i32 @_Z18__spirv_AtomicIAddPU3AS3iiii(ptr addrspace(3), i32, i32, i32)
