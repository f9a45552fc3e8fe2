// A loop over a list for each item is faster as scalars, even with gathers. A search waits for its loads, and is not.
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v4 --group-size=64 --schedule=batch=1 --remarks --disable-output 2>&1 | FileCheck %s
#include <sycl_lower.hpp>
#define EACH_ITEM(...) g.parallel_for_work_item([&](sycl::h_item<1> it) { size_t i = it.get_global_id(0); __VA_ARGS__; })

// CHECK: counted_loops.cpp:[[@LINE+1]]{{.*}} 'lanes=1 rows=1
SYCL_LOWER_KERNEL void list(sycl::group<1> g, const int *starts, const int *sources, const float *in, float *out) {
  EACH_ITEM(float sum = 0; for (int k = starts[i]; k < starts[i + 1]; ++k) sum += in[sources[k]]; out[i] = sum);
}

// CHECK: counted_loops.cpp:[[@LINE+1]]{{.*}} 'lanes={{16|32|64}} rows=1
SYCL_LOWER_KERNEL void search(sycl::group<1> g, const int *parents, int *roots) {
  EACH_ITEM(int at = i; while (parents[at] != at) at = parents[at]; roots[i] = at);
}
