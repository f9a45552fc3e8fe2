; DPC++ never returns a variable that it has moved to local memory. With one of the result's type, that is the result.
; RUN: sycl-lower %s --passes=raise-lowered -o - | FileCheck %s
; RUN: sed 's/global i64/global %%row/' %s | not sycl-lower --passes=raise-lowered 2>&1 | FileCheck %s --check-prefix=SEVERAL
; RUN: sed 's/^; copied://' %s | sycl-lower --passes=raise-lowered -o - | FileCheck %s --check-prefix=TWIN
; Where only some paths write the result, the variable may or may not be what the others return.
; RUN: sed 's/^; one path://' %s | not sycl-lower --passes=raise-lowered 2>&1 | FileCheck %s --check-prefix=SEVERAL
; RUN: sed 's/^; one path://; s/^; copied://' %s | sycl-lower --passes=raise-lowered -o - | FileCheck %s --check-prefix=TWIN

target triple = "spir64-unknown-unknown"

%row = type { i64 }

@made = internal addrspace(3) global %row undef
@other = internal addrspace(3) global i64 undef
@__spirv_BuiltInLocalInvocationIndex = external addrspace(1) constant i64

; CHECK: store i64 1, ptr addrspace(4) %result
; SEVERAL: error: DPC++'s own lowering has lost which group variable this function returns
; TWIN: store i64 1, ptr addrspace(4) %{{[0-9]+}}
define internal void @numbered(ptr addrspace(4) sret(%row) %result, i1 %early) !work_group_scope !{} {
  %index = load i64, ptr addrspace(1) @__spirv_BuiltInLocalInvocationIndex
  store i64 1, ptr addrspace(4) addrspacecast (ptr addrspace(3) @made to ptr addrspace(4))
  store i64 2, ptr addrspace(4) addrspacecast (ptr addrspace(3) @other to ptr addrspace(4))
; one path: br i1 %early, label %temporary, label %named
; one path: temporary:
; one path: store i64 4, ptr addrspace(4) %result
; one path: ret void
; one path: named:
; copied: store i64 3, ptr addrspace(4) %result
  ret void
}
