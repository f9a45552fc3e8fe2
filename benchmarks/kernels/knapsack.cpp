// The best value for each capacity below L, of goods that may each be taken once. Each group has its own goods.
#include "common.hpp"

HIERARCHICAL(knapsack, 1, const int *weights, const int *values, size_t goods, int *out) {
  int best[L];
  private_memory<int> next(g);
  g.parallel_for_work_item([&](h_item<1> it) { best[it.get_local_id(0)] = 0; });
  for (size_t k = g.get_group_id(0) * goods, end = k + goods; k < end; ++k) {
    int weight = weights[k], value = values[k];
    g.parallel_for_work_item([&](h_item<1> it) {
      int room = it.get_local_id(0);
      next(it) = room >= weight ? sycl::max(best[room], best[room - weight] + value) : best[room];
    });
    g.parallel_for_work_item([&](h_item<1> it) { best[it.get_local_id(0)] = next(it); });
  }
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = best[it.get_local_id(0)]; });
} END

#ifdef ND_RANGE
ND_RANGE(knapsack, 1, const int *weights, const int *values, size_t goods, int *out) {
  local_accessor<int> best(L, h);
  h.parallel_for<knapsack_nd>(items, [=](nd_item<1> it) {
    int room = it.get_local_id(0), own = 0;
    for (size_t k = it.get_group(0) * goods, end = k + goods; k < end; ++k) {
      int weight = weights[k], value = values[k];
      best[room] = own;
      it.barrier(local_fence);
      if (room >= weight) own = sycl::max(own, best[room - weight] + value);
      it.barrier(local_fence);
    }
    out[it.get_global_id(0)] = own;
  });
}
#endif
