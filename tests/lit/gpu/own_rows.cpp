// An item that walks along its own row moves 16 bytes at a time. Its stores wait for loads that they cannot change.
// RUN: sycl-lower %s --device=gpu --group-size=64 --schedule=lanes=2 -DSTEP=1 -DTABLE=tile -o - | FileCheck %s
// RUN: sycl-lower %s --device=gpu --group-size=64 --schedule=lanes=2 -DSTEP=2 -DTABLE=table -o - | not grep '4 x i32>'
#include <sycl_lower.hpp>

// CHECK-LABEL: define {{.*}} @sums__64x1x1(
// CHECK: load <4 x i32>, ptr addrspace(1) {{.*}} align 16
SYCL_LOWER_KERNEL void sums(sycl::group<1> g, const int *in, size_t width, int *out) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    int sum = 0;
    for (size_t k = 0; k < width; k += STEP) sum += in[it.get_global_id(0) * width + k];
    out[it.get_global_id(0)] = sum;
  });
}

// CHECK-LABEL: define {{.*}} @digits__64x1x1(
// CHECK: store <4 x i32> {{.*}} ptr addrspace(1) {{.*}} align 16
SYCL_LOWER_KERNEL void digits(sycl::group<1> g, const int *table, unsigned number, int *out) {
  int tile[64];
  g.parallel_for_work_item([&](sycl::h_item<1> it) { tile[it.get_local_id(0)] = table[it.get_local_id(0)]; });
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    size_t i = it.get_global_id(0);
    for (int k = 0; k < 4; ++k) out[4 * i + k] = TABLE[(number * i >> 6 * k) % 64];
  });
}
