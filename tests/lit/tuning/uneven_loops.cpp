// Without masked accesses, a loop whose lanes leave apart and gather runs as scalars. If they leave together, it does not.
// RUN: sycl-lower %s --device=cpu -DEND='ends[l]' --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=SCALAR
// RUN: sycl-lower %s --device=cpu -DEND='ends[0]' --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=VECTOR
#include <sycl_lower.hpp>

// The likely size is that of one buffer, which need not be a power of two.
// SCALAR: with a fast path for groups of 96: {{.*}} 'lanes=1 rows=1
// VECTOR: with a fast path for groups of 96: {{.*}} 'lanes=16 rows=1
SYCL_LOWER_KERNEL void chase(sycl::group<1> g, const int *ends, int *data) {
  int next[2][96];
  g.parallel_for_work_item([&](sycl::h_item<1> it) { next[1][it.get_local_id(0)] = data[it.get_global_id(0)]; });
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    int l = it.get_local_id(0), at = l;
    for (int k = 0; k < END; ++k) at = (next[1][at] * 7 + k * (at ^ l)) % 96u;
    data[it.get_global_id(0)] = at;
  });
}
