; RUN: sycl-lower %s --device=cpu --group-size=16 --remarks 2>%t.remarks | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
; Without a group size, and for the native back end, nothing is added here.
; RUN: sycl-lower %s --device=cpu | FileCheck %s --check-prefix=NONE
; RUN: sycl-lower %s --device=cpu --group-size=16 --cpu=x86-64 | FileCheck %s --check-prefix=NONE
; NONE-NOT: sycl-lower-entry-of

target triple = "spir64-unknown-unknown"

@tile = internal addrspace(3) global [16 x i32] undef

; The kernel itself stays right at every size.
; CHECK-LABEL: @mirror(
; CHECK:       call void @_Z7barrierj
; REMARK:      in 'mirror': remark: one physical item runs the whole group, in an entry point for groups of 16
define spir_kernel void @mirror(ptr addrspace(1) %data) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %element = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %value = load i32, ptr addrspace(1) %element
  %own = getelementptr i32, ptr addrspace(3) @tile, i64 %id
  store i32 %value, ptr addrspace(3) %own
  call void @_Z7barrierj(i32 1)
  %opposite = sub i64 15, %id
  %other = getelementptr i32, ptr addrspace(3) @tile, i64 %opposite
  %mirrored = load i32, ptr addrspace(3) %other
  store i32 %mirrored, ptr addrspace(1) %element
  ret void
}

; REMARK: in 'sub_groups': remark: not tuned: it uses 'get_sub_group_size()', which is left to the driver
define spir_kernel void @sub_groups(ptr addrspace(1) %data) {
  %size = call i32 @_Z18get_sub_group_sizev()
  store i32 %size, ptr addrspace(1) %data
  ret void
}

; CHECK-LABEL: @sub_groups(
; CHECK:       define spir_kernel void @mirror_spmd__16x1x1(
; CHECK-NOT:   {{[bB]arrier.*\(i32 [0-9]|define}}
; CHECK:       "sycl-lower-entry-of"="mirror"

declare i64 @_Z12get_local_idj(i32)
declare i32 @_Z18get_sub_group_sizev()
declare void @_Z7barrierj(i32) convergent
