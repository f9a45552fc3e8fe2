// Rounds that halve a stride are unrolled, so a butterfly's index is a constant shuffle. Unknown rounds stay a loop.
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v4 --group-size=16 --schedule=batch=1 --remarks 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t
#include <sycl_lower.hpp>

static void butterflies(sycl::group<1> g, float *data, size_t first_stride) {
  float tile[16];
  sycl::private_memory<float> other(g);
  g.parallel_for_work_item([&](sycl::h_item<1> it) { tile[it.get_local_id(0)] = data[it.get_global_id(0)]; });
  for (size_t stride = first_stride; stride; stride /= 2) {
    g.parallel_for_work_item([&](sycl::h_item<1> it) { other(it) = tile[it.get_local_id(0) ^ stride]; });
    g.parallel_for_work_item([&](sycl::h_item<1> it) { tile[it.get_local_id(0)] *= other(it); });
  }
  g.parallel_for_work_item([&](sycl::h_item<1> it) { data[it.get_global_id(0)] = tile[it.get_local_id(0)]; });
}

// CHECK-LABEL: define {{.*}} @known__16x1x1(
// CHECK-NOT: gather
// CHECK: shufflevector {{.*}} <i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 0,
// CHECK: shufflevector {{.*}} <i32 1, i32 0, i32 3, i32 2,
// CHECK-NOT: gather
// CHECK: ret void
// REMARK: unroll=1 registers=1' [coarsen]
SYCL_LOWER_KERNEL void known(sycl::group<1> g, float *data) { butterflies(g, data, 8); }

// CHECK-LABEL: define {{.*}} @unknown__16x1x1(
// CHECK: call {{.*}} @llvm.masked.gather
// REMARK: unroll=0 registers=0' [coarsen]
SYCL_LOWER_KERNEL void unknown(sycl::group<1> g, float *data, size_t stride) { butterflies(g, data, stride); }
