// The cost of the cheapest path down to each cell in the last row of a grid of bytes, one grid for each group.
#include "common.hpp"

HIERARCHICAL(seams, 1, const unsigned char *costs, size_t rows, int *out) {
  int best[2][L];
  const unsigned char *grid = costs + g.get_group_id(0) * rows * L;
  g.parallel_for_work_item([&](h_item<1> it) { best[0][it.get_local_id(0)] = 0; });
  for (size_t row = 0; row < rows; ++row)
    g.parallel_for_work_item([&](h_item<1> it) {
      int x = it.get_local_id(0), *above = best[row % 2];
      int sides = sycl::min(above[sycl::max(x - 1, 0)], above[sycl::min(x + 1, int(L) - 1)]);
      best[1 - row % 2][x] = grid[row * L + x] + sycl::min(above[x], sides);
    });
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = best[rows % 2][it.get_local_id(0)]; });
} END

#ifdef ND_RANGE
ND_RANGE(seams, 1, const unsigned char *costs, size_t rows, int *out) {
  local_accessor<int, 2> best({2, L}, h);
  h.parallel_for<seams_nd>(items, [=](nd_item<1> it) {
    const unsigned char *grid = costs + it.get_group(0) * rows * L;
    int x = it.get_local_id(0), left = sycl::max(x - 1, 0), right = sycl::min(x + 1, int(L) - 1), own = 0;
    for (size_t row = 0; row < rows; ++row) {
      best[row % 2][x] = own;
      it.barrier(local_fence);
      own = grid[row * L + x] + sycl::min(own, sycl::min(best[row % 2][left], best[row % 2][right]));
    }
    out[it.get_global_id(0)] = own;
  });
}
#endif
