// Conditions that differ between lanes, on a CPU without scatters.
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v3 --schedule=lanes=8 --group-size=8 | FileCheck %s
#include <sycl_lower.hpp>
#define EACH_ITEM(...) g.parallel_for_work_item([&](sycl::h_item<1> it) { size_t i = it.get_global_id(0); __VA_ARGS__; })

// An id is compared by its distance from the first lane, which fits 32 bits.
// CHECK-LABEL: define {{.*}} @id_below__8x1x1(
// CHECK-NOT: icmp {{.*}} <8 x i64>
// CHECK: icmp {{.*}} <8 x i32>
// CHECK-NOT: icmp {{.*}} <8 x i64>
// CHECK: ret void
SYCL_LOWER_KERNEL void id_below(sycl::group<1> g, int *out, size_t n) { EACH_ITEM(out[i] = i < n); }

// Data is not.
// CHECK-LABEL: define {{.*}} @data_below__8x1x1(
// CHECK: icmp {{.*}} <8 x i64>
SYCL_LOWER_KERNEL void data_below(sycl::group<1> g, size_t *data, size_t n) { EACH_ITEM(data[i] = data[i] < n); }

// Idle lanes repeat the store of one that runs, so no lane needs a branch.
// CHECK-LABEL: define {{.*}} @scatter_if__8x1x1(
// CHECK-NOT: extractelement <8 x i1>
// CHECK: ret void
SYCL_LOWER_KERNEL void scatter_if(sycl::group<1> g, const int *at, int *out) {
  EACH_ITEM(if (at[i] >= 0) out[at[i]] = i);
}

// An atomic must not be repeated.
// CHECK-LABEL: define {{.*}} @count_if__8x1x1(
// CHECK: extractelement <8 x i1>
SYCL_LOWER_KERNEL void count_if(sycl::group<1> g, const int *at, int *out) {
  EACH_ITEM(if (at[i] >= 0) sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(out[at[i]])++);
}
