; RUN: sycl-lower %s --passes=esimd-annotations -o - | FileCheck %s --implicit-check-not=sycl_register_num
; RUN: sed 's/{ i32 16 }/{ i32 12 }/' %s | not sycl-lower 2>&1 | FileCheck %s --check-prefix=WIDTH
; RUN: sed 's/{ i32 } { i32 2560 }/{ float } { float 1.0 }/' %s | not sycl-lower 2>&1 | FileCheck %s --check-prefix=NUMBER
; RUN: sed 's/{ ptr @anywhere, ptr @register/{ ptr @pin, ptr @register/' %s | not sycl-lower 2>&1 | FileCheck %s --check-prefix=TWICE
; RUN: sed 's/^@pin = global <16 x i32> zeroinitializer/@pin = external global <16 x i32>/' %s | not sycl-lower 2>&1 | FileCheck %s --check-prefix=EXTERN

; WIDTH: error: 'body' has the SIMD width 12
; NUMBER: a.cpp:1: error: the annotation sycl_register_num of 'pin' does not hold one integer
; TWICE: a.cpp:2: error: pin 'pin' (bytes 2560 to 2623) is also pinned at byte 0
; EXTERN: a.cpp:1: error: pin 'pin' (at byte 2560) is only declared in this file

; CHECK: @pin = global <16 x i32> zeroinitializer [[PIN:#[0-9]+]]
; CHECK: @anywhere = global <16 x i32> zeroinitializer [[ANYWHERE:#[0-9]+]]
; CHECK: @other = global <16 x i32> zeroinitializer{{$}}
@pin = global <16 x i32> zeroinitializer
@anywhere = global <16 x i32> zeroinitializer
@other = global <16 x i32> zeroinitializer

@register = private constant [18 x i8] c"sycl_register_num\00"
@simd = private constant [19 x i8] c"sycl_explicit_simd\00"
@vectorize = private constant [21 x i8] c"sycl_esimd_vectorize\00"
@foreign = private constant [8 x i8] c"foreign\00"
@file = private constant [6 x i8] c"a.cpp\00"
@offset = private constant { i32 } { i32 2560 }
@zero = private constant { i32 } zeroinitializer
@width = private constant { i32 } { i32 16 }

; CHECK: @llvm.global.annotations = appending global [1 x {{.*}} @foreign
%entry = type { ptr, ptr, ptr, i32, ptr }
@llvm.global.annotations = appending global [5 x %entry] [
  %entry { ptr @pin, ptr @register, ptr @file, i32 1, ptr @offset },
  %entry { ptr @anywhere, ptr @register, ptr @file, i32 2, ptr @zero },
  %entry { ptr @other, ptr @foreign, ptr @file, i32 3, ptr null },
  %entry { ptr @body, ptr @simd, ptr @file, i32 4, ptr null },
  %entry { ptr @body, ptr @vectorize, ptr @file, i32 4, ptr @width }], section "llvm.metadata"

; CHECK: define void @body() [[BODY:#[0-9]+]] !sycl_explicit_simd
define void @body() {
  ret void
}

; CHECK: attributes [[PIN]] = {{.*}} "genx_byte_offset"="2560" "genx_volatile"
; CHECK: attributes [[ANYWHERE]] = {{.*}} "genx_byte_offset"="0" "genx_volatile"
; CHECK: attributes [[BODY]] = { "CMGenxSIMT"="16" }
