; RUN: sycl-lower %s --passes= -o %t.ll
; RUN: sycl-lower %s --passes=esimd-annotations,esimd-markers,esimd-accesses,esimd-stale-reads,esimd-registers -o - | diff - %t.ll

target triple = "spirv64-unknown-unknown"

@private = global { <16 x i32> } zeroinitializer

define spir_kernel void @kernel(<16 x i32> %x) {
  %local = alloca i32
  call void @llvm.lifetime.start.p0(ptr %local)
  store <16 x i32> %x, ptr @private
  ret void
}
