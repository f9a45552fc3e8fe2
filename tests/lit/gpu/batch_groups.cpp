// Groups share a block only if they reach its barriers together, and none may wait for another.
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=2 -DROUNDS=n -o - | FileCheck %s --check-prefix=SHARED --implicit-check-not=rounds-up
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=2 -DROUNDS=n --for-nvidia -o - | FileCheck %s --check-prefixes=SHARED,NVIDIA
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=2 -DROUNDS='g.get_group_id(0)' -o - | FileCheck %s --check-prefix=ALONE
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=2 -DROUNDS=n -DWAITS -o - | FileCheck %s --check-prefix=ALONE
// Half a warp for each of such groups is refused; each takes a whole one.
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=8 -DROUNDS='g.get_group_id(0)' --for-nvidia -o - | FileCheck %s --check-prefix=WARPS
#include <sycl_lower.hpp>

// SHARED: "sycl-lower-batch"="2" {{.*}} "sycl-lower-launch-size"="128,1,1"
// NVIDIA-SAME: "sycl-lower-rounds-up"
// ALONE: "sycl-lower-batch"="1" {{.*}} "sycl-lower-launch-size"="64,1,1"
// WARPS: "sycl-lower-batch"="4" {{.*}} "sycl-lower-launch-size"="128,1,1"
SYCL_LOWER_KERNEL void mix(sycl::group<1> g, size_t n, int *turn, int *data) {
  int a[128];
#ifdef WAITS
  while (sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*turn) < 1) {}
#endif
  for (size_t round = 0; round < ROUNDS; ++round) {
    g.parallel_for_work_item([&](sycl::h_item<1> it) { a[it.get_local_id(0)] = data[it.get_global_id(0)]; });
    g.parallel_for_work_item([&](sycl::h_item<1> it) { data[it.get_global_id(0)] += a[127 - it.get_local_id(0)]; });
  }
}
