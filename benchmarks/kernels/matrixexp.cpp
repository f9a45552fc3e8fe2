// The exponential of each group's 10 by 10 matrix: it is scaled down, put through a Taylor series, and squared back up.
#include "common.hpp"

constexpr int EXP_SIDE = 10, TAYLOR_TERMS = 6, SQUARINGS = 4;

template <class Left, class Right> float product_entry(Left a, Right b, int y, int x) {
  float sum = 0;
  for (int k = 0; k < EXP_SIDE; ++k) sum += a[y][k] * b[k][x];
  return sum;
}

HIERARCHICAL(matrixexp, 2, const float *in, float *out) {
  float scaled[EXP_SIDE][EXP_SIDE], result[2][EXP_SIDE][EXP_SIDE];
  int now = 0;
  g.parallel_for_work_item([&](h_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    scaled[y][x] = in[it.get_global_id(0) * EXP_SIDE + x] / (1 << SQUARINGS);
    result[0][y][x] = (y == x) + scaled[y][x] / TAYLOR_TERMS;
  });
  for (int term = TAYLOR_TERMS - 1; term > 0; --term, now = 1 - now)
    g.parallel_for_work_item([&](h_item<2> it) {
      int y = it.get_local_id(0), x = it.get_local_id(1);
      result[1 - now][y][x] = (y == x) + product_entry(scaled, result[now], y, x) / term;
    });
  for (int i = 0; i < SQUARINGS; ++i, now = 1 - now)
    g.parallel_for_work_item([&](h_item<2> it) {
      int y = it.get_local_id(0), x = it.get_local_id(1);
      result[1 - now][y][x] = product_entry(result[now], result[now], y, x);
    });
  g.parallel_for_work_item([&](h_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    out[it.get_global_id(0) * EXP_SIDE + x] = result[now][y][x];
  });
} END

#ifdef ND_RANGE
ND_RANGE(matrixexp, 2, const float *in, float *out) {
  local_accessor<float, 2> scaled({EXP_SIDE, EXP_SIDE}, h);
  local_accessor<float, 3> result({2, EXP_SIDE, EXP_SIDE}, h);
  h.parallel_for<matrixexp_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1), now = 0;
    size_t at = it.get_global_id(0) * EXP_SIDE + x;
    float own = scaled[y][x] = in[at] / (1 << SQUARINGS), value = (y == x) + own / TAYLOR_TERMS;
    for (int term = TAYLOR_TERMS - 1; term > 0; --term, now = 1 - now) {
      result[now][y][x] = value;
      it.barrier(local_fence);
      value = (y == x) + product_entry(scaled, result[now], y, x) / term;
    }
    for (int i = 0; i < SQUARINGS; ++i, now = 1 - now) {
      result[now][y][x] = value;
      it.barrier(local_fence);
      value = product_entry(result[now], result[now], y, x);
    }
    out[at] = value;
  });
}
#endif
