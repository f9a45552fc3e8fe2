// DPC++ calls a library for `min` and `max` of integers. An index that they clamp still gets a vector load.
// RUN: sycl-lower %s --device=cpu --group-size=64 --schedule=lanes=8,registers=0 -DLIMIT=__spirv_ocl_s_min -o - | FileCheck %s
// RUN: sycl-lower %s --device=cpu --group-size=64 --schedule=lanes=8,registers=0 -DLIMIT=__spirv_ocl_s_hadd -o - | not grep 'load <8 x float>'
#include <sycl_lower.hpp>

SYCL_EXTERNAL int LIMIT(int, int);

// CHECK-LABEL: define {{.*}} @shift__64x1x1(
// CHECK: load <8 x float>
SYCL_LOWER_KERNEL void shift(sycl::group<1> g, const float *in, int last, float *out) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    int i = it.get_global_id(0);
    out[i] = in[LIMIT(i + 1, last)];
  });
}
