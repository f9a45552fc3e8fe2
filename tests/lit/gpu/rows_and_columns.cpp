// A thread gets a row where only a column of items works at a time, and a column in the opposite case.
// RUN: sycl-lower %s --device=gpu --group-size=16,16 --for-nvidia -DWORKS=1 --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=ROW
// RUN: sycl-lower %s --device=gpu --group-size=16,16 --for-nvidia -DWORKS=0 --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=COLUMN
// RUN: sycl-lower %s --device=gpu --group-size=16,16 --for-nvidia -DWORKS=0 --schedule=lanes=4,rows=4,interleave=1 --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=TURNS
#include <sycl_lower.hpp>

// ROW: with the schedule 'lanes=16 rows=1 run=
// COLUMN: with the schedule 'lanes=16 rows=16 run=1
// TURNS: with the schedule 'lanes=4 rows=4 run=1 interleave=1
SYCL_LOWER_KERNEL void roots(sycl::group<2> g, double *data) {
  sycl::private_memory<double, 2> own(g);
  g.parallel_for_work_item([&](sycl::h_item<2> it) { own(it) = data[it.get_global_id(0) * 4096 + it.get_global_id(1)]; });
  for (size_t k = 0; k < 16; ++k)
    g.parallel_for_work_item([&](sycl::h_item<2> it) {
      if (it.get_local_id(WORKS) == k) own(it) = sycl::sqrt(own(it) + k) / (k + 3);
    });
  g.parallel_for_work_item([&](sycl::h_item<2> it) { data[it.get_global_id(0) * 4096 + it.get_global_id(1)] = own(it); });
}
