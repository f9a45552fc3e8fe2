// The longest increasing subsequence that ends at each of a group's 160 values. Each value in turn extends later ones.
#include "common.hpp"

constexpr int CLIMBERS = 160;

HIERARCHICAL(increasing, 1, const int *in, int *out) {
  int values[CLIMBERS], lengths[CLIMBERS];
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    values[l] = in[it.get_global_id(0)], lengths[l] = 1;
  });
  for (int k = 0; k < CLIMBERS - 1; ++k) {
    int value = values[k], extended = lengths[k] + 1;
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      if (l > k && values[l] > value) lengths[l] = sycl::max(lengths[l], extended);
    });
  }
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = lengths[it.get_local_id(0)]; });
} END

#ifdef ND_RANGE
ND_RANGE(increasing, 1, const int *in, int *out) {
  local_accessor<int> values(CLIMBERS, h), lengths(CLIMBERS, h);
  h.parallel_for<increasing_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    int own = values[l] = in[it.get_global_id(0)], length = 1;
    for (int k = 0; k < CLIMBERS - 1; ++k) {
      if (l == k) lengths[k] = length;
      it.barrier(local_fence);
      if (l > k && own > values[k]) length = sycl::max(length, lengths[k] + 1);
    }
    out[it.get_global_id(0)] = length;
  });
}
#endif
