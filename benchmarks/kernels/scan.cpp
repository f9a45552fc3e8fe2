// The prefix sums of each group's elements, by doubling steps.
#include "common.hpp"

HIERARCHICAL(scan, 1, const int *in, int *out) {
  int sums[L];
  private_memory<int> left(g);
  g.parallel_for_work_item([&](h_item<1> it) { sums[it.get_local_id(0)] = in[it.get_global_id(0)]; });
  for (size_t step = 1; step < L; step *= 2) {
    g.parallel_for_work_item([&](h_item<1> it) {
      size_t l = it.get_local_id(0);
      left(it) = l >= step ? sums[l - step] : 0;
    });
    g.parallel_for_work_item([&](h_item<1> it) { sums[it.get_local_id(0)] += left(it); });
  }
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = sums[it.get_local_id(0)]; });
} END

#ifdef ND_RANGE
ND_RANGE(scan, 1, const int *in, int *out) {
  local_accessor<int> sums(L, h);
  h.parallel_for<scan_nd>(items, [=](nd_item<1> it) {
    size_t l = it.get_local_id(0);
    sums[l] = in[it.get_global_id(0)];
    for (size_t step = 1; step < L; step *= 2) {
      it.barrier(local_fence);
      int left = l >= step ? sums[l - step] : 0;
      it.barrier(local_fence);
      sums[l] += left;
    }
    out[it.get_global_id(0)] = sums[l];
  });
}
#endif
