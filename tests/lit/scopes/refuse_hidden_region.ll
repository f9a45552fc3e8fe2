; A function in another file that is handed a group might open a region, whether its name or the object's type tells.
; RUN: not sycl-lower %s -o - 2>&1 | FileCheck %s
; RUN: sed 's/@hidden/@_Z6hiddenRN4sycl3_V15groupILi1EEE/; s/::group"/::range"/' %s | not sycl-lower -o - 2>&1 | FileCheck %s
; RUN: sed 's/::group"/::range"/' %s | sycl-lower --disable-output

target triple = "spir64-unknown-unknown"

%"class.sycl::_V1::group" = type { i64 }

; CHECK: in 'kernel': error: group code hands a group or a private_memory to 'hidden{{.*}}', whose body is not in view
; CHECK-NEXT: remedy: define it in a header
define spir_kernel void @kernel() !work_group_scope !{} {
  %object = alloca %"class.sycl::_V1::group"
  %generic = addrspacecast ptr %object to ptr addrspace(4)
  call void @hidden(ptr addrspace(4) %generic)
  ret void
}

declare void @hidden(ptr addrspace(4))
