// A histogram of each group's chunk, with atomics in local memory.
#include "common.hpp"

using counter = atomic_ref<int, memory_order::relaxed, memory_scope::work_group, access::address_space::local_space>;

HIERARCHICAL(histogram, 1, const int *in, size_t chunk, int *out) {
  int bins[L];
  const int *values = in + g.get_group_id(0) * chunk;
  g.parallel_for_work_item([&](h_item<1> it) { bins[it.get_local_id(0)] = 0; });
  g.parallel_for_work_item(range<1>(chunk), [&](h_item<1> it) { counter(bins[values[it.get_logical_local_id(0)]])++; });
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = bins[it.get_local_id(0)]; });
} END

#ifdef ND_RANGE
ND_RANGE(histogram, 1, const int *in, size_t chunk, int *out) {
  local_accessor<int> bins(L, h);
  h.parallel_for<histogram_nd>(items, [=](nd_item<1> it) {
    size_t l = it.get_local_id(0);
    const int *values = in + it.get_group(0) * chunk;
    bins[l] = 0;
    it.barrier(local_fence);
    for (size_t i = l; i < chunk; i += L) counter(bins[values[i]])++;
    it.barrier(local_fence);
    out[it.get_global_id(0)] = bins[l];
  });
}
#endif
