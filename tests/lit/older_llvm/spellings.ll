; RUN: sycl-lower %s --passes= --llvm-version=21 | FileCheck %s --check-prefixes=OLD,V21 --implicit-check-not=nocreateundef --implicit-check-not=dead_on_return
; RUN: sycl-lower %s --passes= --llvm-version=19 | FileCheck %s --check-prefixes=OLD,V19 --implicit-check-not=captures --implicit-check-not=errnomem
; RUN: sycl-lower %s --passes= --llvm-version=22 | FileCheck %s --check-prefix=NEW
; RUN: not sycl-lower %s --llvm-version=14 2>&1 | FileCheck %s --check-prefix=REFUSED

; OLD: call void @llvm.lifetime.start.p0(i64 16, ptr %tile)
; OLD: ptrtoint ptr %tile to i64
; V21: icmp samesign ult
; V19: icmp ult
; V21: fpext contract float
; V19: fpext float
; OLD: @llvm.masked.load.v4i32.p1(ptr addrspace(1) %in, i32 16, <4 x i1> %mask,
; OLD: @llvm.masked.store.v4i32.p1(<4 x i32> %values, ptr addrspace(1) %in, i32 4, <4 x i1> %mask)
; OLD: call void @llvm.lifetime.end.p0(i64 16, ptr %tile)

; NEW: call void @llvm.lifetime.start.p0(ptr %tile)
; NEW: nocreateundeforpoison

; REFUSED: error: cannot write IR for LLVM 14

target triple = "spir64-unknown-unknown"

define spir_func double @f(ptr addrspace(1) captures(none) %in, <4 x i1> %mask, float %x) {
  %tile = alloca [4 x i32]
  call void @llvm.lifetime.start.p0(ptr %tile)
  %address = ptrtoaddr ptr %tile to i64
  %low = icmp samesign ult i64 %address, 64
  %least = call i64 @llvm.umin.i64(i64 %address, i64 3) nocreateundeforpoison
  %wide = fpext contract float %x to double
  %values = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) align 16 %in, <4 x i1> %mask, <4 x i32> poison)
  call void @llvm.masked.store.v4i32.p1(<4 x i32> %values, ptr addrspace(1) align 4 %in, <4 x i1> %mask)
  call spir_func void @use(ptr dead_on_return captures(address) %tile) memory(readwrite, errnomem: none, target_mem0: none)
  call void @llvm.lifetime.end.p0(ptr %tile)
  ret double %wide
}

declare spir_func void @use(ptr dead_on_return) memory(argmem: read, errnomem: write)
