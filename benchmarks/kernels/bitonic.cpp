// Each group sorts 2 L keys with a bitonic network; an item compares one pair in each step.
#include "common.hpp"

HIERARCHICAL(bitonic, 1, const int *in, int *out) {
  int keys[2 * L];
  size_t first = g.get_group_id(0) * 2 * L;
  g.parallel_for_work_item(range<1>(2 * L), [&](h_item<1> it) {
    keys[it.get_logical_local_id(0)] = in[first + it.get_logical_local_id(0)];
  });
  for (size_t run = 2; run <= 2 * L; run *= 2)
    for (size_t stride = run / 2; stride > 0; stride /= 2)
      g.parallel_for_work_item([&](h_item<1> it) {
        size_t l = it.get_local_id(0), low = 2 * l - (l & (stride - 1));
        int a = keys[low], b = keys[low + stride];
        bool ascending = (low & run) == 0;
        keys[low] = (a < b) == ascending ? a : b;
        keys[low + stride] = (a < b) == ascending ? b : a;
      });
  g.parallel_for_work_item(range<1>(2 * L), [&](h_item<1> it) {
    out[first + it.get_logical_local_id(0)] = keys[it.get_logical_local_id(0)];
  });
} END

#ifdef ND_RANGE
ND_RANGE(bitonic, 1, const int *in, int *out) {
  local_accessor<int> keys(2 * L, h);
  h.parallel_for<bitonic_nd>(items, [=](nd_item<1> it) {
    size_t l = it.get_local_id(0);
    size_t i = it.get_group(0) * 2 * L + l;
    keys[l] = in[i], keys[l + L] = in[i + L];
    for (size_t run = 2; run <= 2 * L; run *= 2)
      for (size_t stride = run / 2; stride > 0; stride /= 2) {
        it.barrier(local_fence);
        size_t low = 2 * l - (l & (stride - 1));
        int a = keys[low], b = keys[low + stride];
        bool ascending = (low & run) == 0;
        keys[low] = (a < b) == ascending ? a : b;
        keys[low + stride] = (a < b) == ascending ? b : a;
      }
    it.barrier(local_fence);
    out[i] = keys[l], out[i + L] = keys[l + L];
  });
}
#endif
