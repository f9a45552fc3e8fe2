// Items' arrays are stored element by element, unless an address in one is kept.
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v4 --group-size=16 --schedule=lanes=16 | FileCheck %s
#include <sycl_lower.hpp>

struct row {
  float at[500];
};

// CHECK-LABEL: define {{.*}} @plain__16x1x1(
// CHECK-NOT: store float
// CHECK: store <16 x float>
// CHECK-NOT: load float
// CHECK: load <16 x float>
SYCL_LOWER_KERNEL void plain(sycl::group<1> g, float *out, int n) {
  sycl::private_memory<row> own(g);
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    for (int k = 0; k < n; ++k) own(it).at[k] = k + int(it.get_local_id(0));
  });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] = own(it).at[n / 2]; });
}

// CHECK-LABEL: define {{.*}} @kept__16x1x1(
// CHECK-COUNT-16: store float
SYCL_LOWER_KERNEL void kept(sycl::group<1> g, float *out, int n) {
  sycl::private_memory<row> own(g);
  sycl::private_memory<float *> middle(g);
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    for (int k = 0; k < n; ++k) own(it).at[k] = k + int(it.get_local_id(0));
    middle(it) = &own(it).at[n / 2];
  });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] = *middle(it); });
}
