// Buffers that alternate round a loop of unknown length stay in registers, and so does the read of the last one.
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=4 --for-nvidia -DNOW='step % 2' --remarks --disable-output 2>&1 | FileCheck %s
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=4 --for-nvidia -DNOW=toggle --remarks --disable-output 2>&1 | FileCheck %s
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=4 --for-nvidia -DNOW='sides[step]' --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=DATA
#include <sycl_lower.hpp>

// CHECK: 20 of a thread's 20 loads of local memory come from registers
// DATA: 32 threads run a group
// DATA-NOT: come from registers
SYCL_LOWER_KERNEL void rotate(sycl::group<1> g, const int *sides, size_t steps, int *data) {
  int a[2][128];
  g.parallel_for_work_item([&](sycl::h_item<1> it) { a[0][it.get_local_id(0)] = data[it.get_global_id(0)]; });
  int toggle = 0;
  for (size_t step = 0; step < steps; ++step, toggle = 1 - toggle)
    g.parallel_for_work_item([&](sycl::h_item<1> it) {
      size_t l = it.get_local_id(0), now = NOW;
      a[1 - now][l] = a[now][(l + 1) % 128];
    });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { data[it.get_global_id(0)] = a[steps % 2][it.get_local_id(0)]; });
}
