// An array stays in registers round a loop of unknown length, unless a round writes it at an index from data.
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=4 --for-nvidia -DTARGET=l --remarks --disable-output 2>&1 | FileCheck %s
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=4 --for-nvidia -DTARGET='order[l]' --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=DATA
#include <sycl_lower.hpp>

// CHECK: 8 of a thread's 8 loads of local memory come from registers
// DATA: 0 of a thread's 8 loads of local memory come from registers
SYCL_LOWER_KERNEL void rotate(sycl::group<1> g, const int *order, int steps, int *data) {
  int a[128];
  sycl::private_memory<int> next(g);
  g.parallel_for_work_item([&](sycl::h_item<1> it) { a[it.get_local_id(0)] = data[it.get_global_id(0)]; });
  for (int step = 0; step < steps; ++step) {
    g.parallel_for_work_item([&](sycl::h_item<1> it) { next(it) = a[(it.get_local_id(0) + 1) % 128]; });
    g.parallel_for_work_item([&](sycl::h_item<1> it) {
      int l = it.get_local_id(0);
      a[TARGET] = next(it);
    });
  }
  g.parallel_for_work_item([&](sycl::h_item<1> it) { data[it.get_global_id(0)] = a[it.get_local_id(0)]; });
}
