// The summed-area table of each group's 28 by 28 picture of bytes: an item sums down a column, then along a row.
#include "common.hpp"

constexpr int THUMBNAIL = 28;

HIERARCHICAL(summedarea, 1, const unsigned char *in, int *out) {
  int sums[THUMBNAIL][THUMBNAIL + 1];
  size_t first = g.get_group_id(0) * THUMBNAIL * THUMBNAIL;
  g.parallel_for_work_item([&](h_item<1> it) {
    int x = it.get_local_id(0), sum = 0;
    for (int y = 0; y < THUMBNAIL; ++y) sums[y][x] = sum += in[first + y * THUMBNAIL + x];
  });
  g.parallel_for_work_item([&](h_item<1> it) {
    int y = it.get_local_id(0), sum = 0;
    for (int x = 0; x < THUMBNAIL; ++x) sums[y][x] = sum += sums[y][x];
  });
  g.parallel_for_work_item([&](h_item<1> it) {
    int x = it.get_local_id(0);
    for (int y = 0; y < THUMBNAIL; ++y) out[first + y * THUMBNAIL + x] = sums[y][x];
  });
} END

#ifdef ND_RANGE
ND_RANGE(summedarea, 1, const unsigned char *in, int *out) {
  local_accessor<int, 2> sums({THUMBNAIL, THUMBNAIL + 1}, h);
  h.parallel_for<summedarea_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    size_t first = it.get_group(0) * THUMBNAIL * THUMBNAIL;
    for (int y = 0, sum = 0; y < THUMBNAIL; ++y) sums[y][l] = sum += in[first + y * THUMBNAIL + l];
    it.barrier(local_fence);
    for (int x = 0, sum = 0; x < THUMBNAIL; ++x) sums[l][x] = sum += sums[l][x];
    it.barrier(local_fence);
    for (int y = 0; y < THUMBNAIL; ++y) out[first + y * THUMBNAIL + l] = sums[y][l];
  });
}
#endif
