; RUN: sycl-lower %s --remarks --disable-output 2>&1 | FileCheck %s
; RUN: sycl-lower %s --remarks --disable-output --gpu=pvc 2>&1 | FileCheck %s --check-prefix=PVC
; RUN: not sycl-lower %s --gpu=unknown 2>&1 | FileCheck %s --check-prefix=USAGE
; RUN: rm -f %t.ll
; RUN: sed 's/"3072"/"2592"/' %s | not sycl-lower -o %t.ll 2>&1 | FileCheck %s --check-prefix=OVERLAP
; RUN: not ls %t.ll

; CHECK: remark: tgllp r0-r2: thread header and arguments
; CHECK-NEXT: remark: tgllp r80-r81: pin 'low' (bytes 2560 to 2623)
; CHECK-NEXT: remark: tgllp r96: pin 'high' (bytes 3072 to 3103)
; CHECK-NEXT: remark: tgllp any: pin 'spare' (32 bytes, in any registers), unused
; PVC: remark: pvc r40: pin 'low'
; USAGE: invalid choice: 'unknown'
; OVERLAP: error: pins 'low' (bytes 2560 to 2623) and 'high' (bytes 2592 to 2623) share bytes 2592 to 2623
; OVERLAP-NEXT: remedy: pin 'high' at a free offset, such as 2624 (r82)

@spare = global <8 x i32> zeroinitializer "genx_volatile"
@high = global <8 x i32> zeroinitializer "genx_volatile" "genx_byte_offset"="3072"
@low = global <16 x i32> zeroinitializer "genx_volatile" "genx_byte_offset"="2560"

define spir_kernel void @one() !sycl_explicit_simd !{} {
  store <16 x i32> splat (i32 1), ptr @low
  ret void
}

define spir_kernel void @another() !sycl_explicit_simd !{} {
  store <8 x i32> splat (i32 2), ptr @high
  ret void
}
