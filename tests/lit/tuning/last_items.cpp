// Without masked accesses, a row's last items run as one vector only if it needs no access for each lane.
// RUN: sycl-lower %s --device=cpu --group-size=15 --schedule=lanes=8 | FileCheck %s
#include <sycl_lower.hpp>
#define EACH_ITEM(...) g.parallel_for_work_item([&](sycl::h_item<1> it) { size_t l = it.get_local_id(0); __VA_ARGS__; })

// CHECK-LABEL: define {{.*}} @in_tile__15x1x1(
// CHECK-NOT: fmul float
// CHECK: fmul <8 x float>
// CHECK-NOT: fmul float
// CHECK: ret void
SYCL_LOWER_KERNEL void in_tile(sycl::group<1> g, float *data, int rounds) {
  float tile[15];
  EACH_ITEM(tile[l] = data[l]);
  EACH_ITEM(float x = tile[l]; for (int k = 0; k < rounds; ++k) x *= x; tile[l] = x);
  EACH_ITEM(data[l] = tile[14 - l]);
}

// CHECK-LABEL: define {{.*}} @in_array__15x1x1(
// CHECK: fmul float
SYCL_LOWER_KERNEL void in_array(sycl::group<1> g, float *data) { EACH_ITEM(data[l] *= data[l]); }
