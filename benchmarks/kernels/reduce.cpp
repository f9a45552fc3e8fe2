// The sum of each group's elements, by a tree.
#include "common.hpp"

HIERARCHICAL(reduce, 1, const float *in, float *out) {
  float sums[L];
  g.parallel_for_work_item([&](h_item<1> it) { sums[it.get_local_id(0)] = in[it.get_global_id(0)]; });
  for (size_t half = L / 2; half > 0; half /= 2)
    g.parallel_for_work_item([&](h_item<1> it) {
      size_t l = it.get_local_id(0);
      if (l < half) sums[l] += sums[l + half];
    });
  out[g.get_group_id(0)] = sums[0];
} END

#ifdef ND_RANGE
ND_RANGE(reduce, 1, const float *in, float *out) {
  local_accessor<float> sums(L, h);
  h.parallel_for<reduce_nd>(items, [=](nd_item<1> it) {
    size_t l = it.get_local_id(0);
    sums[l] = in[it.get_global_id(0)];
    for (size_t half = L / 2; half > 0; half /= 2) {
      it.barrier(local_fence);
      if (l < half) sums[l] += sums[l + half];
    }
    if (l == 0) out[it.get_group(0)] = sums[0];
  });
}
#endif
