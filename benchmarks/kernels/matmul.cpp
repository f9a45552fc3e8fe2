// The product of two square matrices, by tiles.
#include "common.hpp"

HIERARCHICAL(matmul, 2, const float *a, const float *b, size_t n, float *out) {
  float tile_a[T][T], tile_b[T][T];
  private_memory<float, 2> sum(g);
  g.parallel_for_work_item([&](h_item<2> it) { sum(it) = 0; });
  for (size_t k = 0; k < n; k += T) {
    g.parallel_for_work_item([&](h_item<2> it) {
      size_t y = it.get_local_id(0), x = it.get_local_id(1);
      tile_a[y][x] = a[it.get_global_id(0) * n + k + x];
      tile_b[y][x] = b[(k + y) * n + it.get_global_id(1)];
    });
    g.parallel_for_work_item([&](h_item<2> it) {
      for (size_t j = 0; j < T; ++j) sum(it) += tile_a[it.get_local_id(0)][j] * tile_b[j][it.get_local_id(1)];
    });
  }
  g.parallel_for_work_item([&](h_item<2> it) { out[it.get_global_id(0) * n + it.get_global_id(1)] = sum(it); });
} END

#ifdef ND_RANGE
ND_RANGE(matmul, 2, const float *a, const float *b, size_t n, float *out) {
  local_accessor<float> tile_a(T * T, h), tile_b(T * T, h);
  h.parallel_for<matmul_nd>(items, [=](nd_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1);
    float sum = 0;
    for (size_t k = 0; k < n; k += T) {
      tile_a[y * T + x] = a[it.get_global_id(0) * n + k + x];
      tile_b[y * T + x] = b[(k + y) * n + it.get_global_id(1)];
      it.barrier(local_fence);
      for (size_t j = 0; j < T; ++j) sum += tile_a[y * T + j] * tile_b[j * T + x];
      it.barrier(local_fence);
    }
    out[it.get_global_id(0) * n + it.get_global_id(1)] = sum;
  });
}
#endif
