// The transpose of a square matrix, through a padded tile.
#include "common.hpp"

HIERARCHICAL(transpose, 2, const float *in, size_t n, float *out) {
  float tile[T][T + 1];
  size_t top = g.get_group_id(0) * T, left = g.get_group_id(1) * T;
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1);
    tile[y][x] = in[(top + y) * n + left + x];
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1);
    out[(left + y) * n + top + x] = tile[x][y];
  });
} END

#ifdef ND_RANGE
ND_RANGE(transpose, 2, const float *in, size_t n, float *out) {
  local_accessor<float> tile(T * (T + 1), h);
  h.parallel_for<transpose_nd>(items, [=](nd_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1), top = it.get_group(0) * T, left = it.get_group(1) * T;
    tile[y * (T + 1) + x] = in[(top + y) * n + left + x];
    it.barrier(local_fence);
    out[(left + y) * n + top + x] = tile[x * (T + 1) + y];
  });
}
#endif
