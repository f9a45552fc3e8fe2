; RUN: sycl-lower --passes=adapt-to-processor %s | FileCheck %s
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @divisions(
; CHECK:       [[SAFE:%.*]] = select i1 {{.*}}, i32 1, i32
; CHECK:       sdiv i32 {{.*}}, [[SAFE]]
; CHECK-NEXT:  %by_constant = sdiv i32 %a, 7
; CHECK:       fdiv <4 x double>
define spir_kernel void @divisions(i32 %a, i32 %b, <4 x i32> %v) {
  %by_variable = sdiv i32 %a, %b
  %by_constant = sdiv i32 %a, 7
  %lanes = urem <4 x i32> %v, %v
  ret void
}

; CHECK-LABEL: @narrowing(
; CHECK:       fptrunc float {{.*}} to half
; CHECK-NEXT:  %single = fptrunc double %x to float
define spir_kernel void @narrowing(double %x) {
  %half = fptrunc double %x to half
  %single = fptrunc double %x to float
  ret void
}

; CHECK-LABEL: @within_group(ptr addrspace(1) noalias %global, ptr addrspace(3) align 16 %local)
; CHECK-NEXT:  load <4 x float>, ptr addrspace(1) %global, align 1
; CHECK-NEXT:  fence syncscope("singlethread") seq_cst
; CHECK-NEXT:  store {{.*}}, align 16
define spir_kernel void @within_group(ptr addrspace(1) noalias align 16 %global, ptr addrspace(3) align 16 %local) {
  %value = load <4 x float>, ptr addrspace(1) %global, align 16
  fence syncscope("workgroup") seq_cst
  store <4 x float> %value, ptr addrspace(3) %local, align 16
  ret void
}

; CHECK-LABEL: @between_groups(ptr addrspace(1) %global)
; CHECK-NEXT:  fence seq_cst
define spir_kernel void @between_groups(ptr addrspace(1) noalias %global) {
  fence syncscope("device") seq_cst
  ret void
}
