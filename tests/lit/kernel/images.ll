; RUN: sycl-lower %s --passes=bind-images -o - | FileCheck %s
; RUN: sed 's/i32 1, i32 2, float/i32 3, i32 2, float/' %s | not sycl-lower --passes=bind-images 2>&1 | FileCheck %s --check-prefix=ERROR
; ERROR: error: the image or the sampler of this read is not an argument of the kernel
target triple = "spir64-unknown-unknown"

declare spir_func <4 x float> @__sycl_lower_read_imagef(i32, i32, float, float)

; A known image needs no branch; one that is chosen at run time does.
; CHECK-LABEL: define spir_kernel void @k(
; CHECK-NOT: br
; CHECK: call {{.*}}read_imagef{{.*}} %b, target("spirv.Sampler") %s,
; CHECK: icmp eq i32 %which, 0
; CHECK: call {{.*}}read_imagef{{.*}} %a, target("spirv.Sampler") %s,
; CHECK: call {{.*}}read_imagef{{.*}} %b, target("spirv.Sampler") %s,
; CHECK: phi <4 x float>
define spir_kernel void @k(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %a, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %b, target("spirv.Sampler") %s, i32 %which) {
  %known = call spir_func <4 x float> @__sycl_lower_read_imagef(i32 1, i32 2, float 0.0, float 1.0)
  %chosen = call spir_func <4 x float> @__sycl_lower_read_imagef(i32 %which, i32 2, float 0.0, float 1.0)
  ret void
}
