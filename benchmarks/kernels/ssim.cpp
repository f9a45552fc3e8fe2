// The structural similarity of two ragged pictures in 5 by 5 windows, summed over each tile of 16 by 16 windows.
#include "common.hpp"

constexpr int SSIM_TILE = 16, SSIM_WINDOW = 5, SSIM_SIDE = SSIM_TILE + SSIM_WINDOW - 1;

struct PairSums { float a, b, squares, products; };

inline PairSums sums_along(const float *a, const float *b) {
  PairSums sums = {0, 0, 0, 0};
  for (int i = 0; i < SSIM_WINDOW; ++i)
    sums.a += a[i], sums.b += b[i], sums.squares += a[i] * a[i] + b[i] * b[i], sums.products += a[i] * b[i];
  return sums;
}

inline float similarity_below(const PairSums *top) {
  float a = 0, b = 0, squares = 0, products = 0, share = 1.0f / (SSIM_WINDOW * SSIM_WINDOW);
  for (int i = 0; i < SSIM_WINDOW; ++i) {
    PairSums row = top[i * SSIM_TILE];
    a += row.a, b += row.b, squares += row.squares, products += row.products;
  }
  a *= share, b *= share;
  float variances = squares * share - a * a - b * b, covariance = products * share - a * b;
  return (2 * a * b + 6.5f) * (2 * covariance + 58.5f) / ((a * a + b * b + 6.5f) * (variances + 58.5f));
}

HIERARCHICAL(ssim, 2, const float *truth, const float *copy, size_t height, size_t width, float *out) {
  float a[SSIM_SIDE][SSIM_SIDE], b[SSIM_SIDE][SSIM_SIDE], scores[SSIM_TILE * SSIM_TILE];
  PairSums rows[SSIM_SIDE * SSIM_TILE];
  size_t top = g.get_group_id(0) * SSIM_TILE, left = g.get_group_id(1) * SSIM_TILE;
  g.parallel_for_work_item(range<2>(SSIM_SIDE, SSIM_SIDE), [&](h_item<2> it) {
    size_t y = it.get_logical_local_id(0), x = it.get_logical_local_id(1), at = (top + y) * width + left + x;
    bool inside = top + y < height && left + x < width;
    a[y][x] = inside ? truth[at] : 0, b[y][x] = inside ? copy[at] : 0;
  });
  g.parallel_for_work_item(range<2>(SSIM_SIDE, SSIM_TILE), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    rows[y * SSIM_TILE + x] = sums_along(&a[y][x], &b[y][x]);
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    int l = it.get_local_id(0) * SSIM_TILE + it.get_local_id(1);
    bool whole = it.get_global_id(0) + SSIM_WINDOW <= height && it.get_global_id(1) + SSIM_WINDOW <= width;
    scores[l] = whole ? similarity_below(&rows[l]) : 0;
  });
  for (int active = SSIM_TILE * SSIM_TILE / 2; active > 0; active /= 2)
    g.parallel_for_work_item([&](h_item<2> it) {
      int l = it.get_local_id(0) * SSIM_TILE + it.get_local_id(1);
      if (l < active) scores[l] += scores[l + active];
    });
  out[g.get_group_id(0) * g.get_group_range(1) + g.get_group_id(1)] = scores[0];
} END

#ifdef ND_RANGE
ND_RANGE(ssim, 2, const float *truth, const float *copy, size_t height, size_t width, float *out) {
  local_accessor<float, 2> a({SSIM_SIDE, SSIM_SIDE}, h), b({SSIM_SIDE, SSIM_SIDE}, h);
  local_accessor<float> scores(SSIM_TILE * SSIM_TILE, h);
  local_accessor<PairSums> rows(SSIM_SIDE * SSIM_TILE, h);
  h.parallel_for<ssim_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1), l = y * SSIM_TILE + x;
    size_t top = it.get_group(0) * SSIM_TILE, left = it.get_group(1) * SSIM_TILE;
    for (int i = y; i < SSIM_SIDE; i += SSIM_TILE)
      for (int j = x; j < SSIM_SIDE; j += SSIM_TILE) {
        size_t at = (top + i) * width + left + j;
        bool inside = top + i < height && left + j < width;
        a[i][j] = inside ? truth[at] : 0, b[i][j] = inside ? copy[at] : 0;
      }
    it.barrier(local_fence);
    for (int i = y; i < SSIM_SIDE; i += SSIM_TILE) rows[i * SSIM_TILE + x] = sums_along(&a[i][x], &b[i][x]);
    it.barrier(local_fence);
    bool whole = top + y + SSIM_WINDOW <= height && left + x + SSIM_WINDOW <= width;
    float score = scores[l] = whole ? similarity_below(&rows[l]) : 0;
    for (int active = SSIM_TILE * SSIM_TILE / 2; active > 0; active /= 2) {
      it.barrier(local_fence);
      if (l < active) scores[l] = score += scores[l + active];
    }
    if (l == 0) out[it.get_group_linear_id()] = score;
  });
}
#endif
