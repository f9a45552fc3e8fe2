// Intel's CPU runtime must not vectorise a scalar work-item loop, so its counter is hidden. That of a vector loop is not.
// RUN: sycl-lower %s --device=cpu --group-size=256 --schedule=lanes=1 -o - | FileCheck %s
// RUN: sycl-lower %s --device=cpu --group-size=256 --schedule=lanes=8 -o - | not grep 'xor i64'
// RUN: sycl-lower %s --device=cpu --group-size=256 --schedule=lanes=1 --no-workarounds -o - | not grep 'xor i64'
#include <sycl_lower.hpp>

// CHECK-LABEL: define {{.*}} @twice__256x1x1(
// CHECK:       phi i64 {{.*}}[ [[NEXT:%[0-9a-z.]*[0-9]]],
// CHECK:       [[NEXT]] = xor i64
SYCL_LOWER_KERNEL void twice(sycl::group<1> g, float *data) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) { data[it.get_global_id(0)] *= 2; });
}
