// A 5 by 5 bilateral filter, on tiles of 8 by 32. The picture's edge repeats, and its size is no multiple of a tile's.
#include "common.hpp"

constexpr int STRIP_ROWS = 8, STRIP_COLUMNS = 32, APRON = 2;
constexpr int APRON_ROWS = STRIP_ROWS + 2 * APRON, APRON_COLUMNS = STRIP_COLUMNS + 2 * APRON;
constexpr float SPACE_FALLOFF = 0.125f, SHADE_FALLOFF = 1.0f / 2048;

inline float nearest_pixel(const float *in, int side, int row, int column) {
  return in[size_t(sycl::min(sycl::max(row, 0), side - 1)) * side + sycl::min(sycl::max(column, 0), side - 1)];
}

template <class Tile> float smoothed(const Tile &tile, int y, int x) {
  float centre = tile[y][x], sum = 0, weights = 0;
  for (int dy = -APRON; dy <= APRON; ++dy)
    for (int dx = -APRON; dx <= APRON; ++dx) {
      float shade = tile[y + dy][x + dx], contrast = shade - centre;
      float weight = sycl::exp(-SPACE_FALLOFF * (dy * dy + dx * dx) - SHADE_FALLOFF * contrast * contrast);
      sum += weight * shade, weights += weight;
    }
  return sum / weights;
}

HIERARCHICAL(bilateral, 2, const float *in, size_t n, float *out) {
  float tile[APRON_ROWS][APRON_COLUMNS];
  int top = int(g.get_group_id(0)) * STRIP_ROWS - APRON, left = int(g.get_group_id(1)) * STRIP_COLUMNS - APRON;
  g.parallel_for_work_item(range<2>(APRON_ROWS, APRON_COLUMNS), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    tile[y][x] = nearest_pixel(in, n, top + y, left + x);
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t row = it.get_global_id(0), column = it.get_global_id(1);
    if (row < n && column < n)
      out[row * n + column] = smoothed(tile, it.get_local_id(0) + APRON, it.get_local_id(1) + APRON);
  });
} END

#ifdef ND_RANGE
ND_RANGE(bilateral, 2, const float *in, size_t n, float *out) {
  local_accessor<float, 2> tile({APRON_ROWS, APRON_COLUMNS}, h);
  h.parallel_for<bilateral_nd>(items, [=](nd_item<2> it) {
    int top = int(it.get_group(0)) * STRIP_ROWS - APRON, left = int(it.get_group(1)) * STRIP_COLUMNS - APRON;
    for (int y = it.get_local_id(0); y < APRON_ROWS; y += STRIP_ROWS)
      for (int x = it.get_local_id(1); x < APRON_COLUMNS; x += STRIP_COLUMNS)
        tile[y][x] = nearest_pixel(in, n, top + y, left + x);
    it.barrier(local_fence);
    size_t row = it.get_global_id(0), column = it.get_global_id(1);
    if (row < n && column < n)
      out[row * n + column] = smoothed(tile, it.get_local_id(0) + APRON, it.get_local_id(1) + APRON);
  });
}
#endif
