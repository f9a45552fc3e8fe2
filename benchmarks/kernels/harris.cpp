// Harris's corner response, from Sobel gradients in 3 by 3 windows, on tiles of 10 by 24. The ragged edge repeats.
#include "common.hpp"

constexpr int CORNER_ROWS = 10, CORNER_COLUMNS = 24;

inline float clamped_shade(const unsigned char *in, int height, int width, int row, int column) {
  return in[size_t(sycl::clamp(row, 0, height - 1)) * width + sycl::clamp(column, 0, width - 1)];
}

// These three take the top left corner of a 3 by 3 window.
template <class Grid> float sobel_across(const Grid &p, int y, int x) {
  return p[y][x + 2] - p[y][x] + 2 * (p[y + 1][x + 2] - p[y + 1][x]) + p[y + 2][x + 2] - p[y + 2][x];
}

template <class Grid> float sobel_down(const Grid &p, int y, int x) {
  return p[y + 2][x] - p[y][x] + 2 * (p[y + 2][x + 1] - p[y][x + 1]) + p[y + 2][x + 2] - p[y][x + 2];
}

template <class Grid> float cornerness(const Grid &across, const Grid &down, int y, int x) {
  float xx = 0, xy = 0, yy = 0;
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j) {
      float dx = across[y + i][x + j], dy = down[y + i][x + j];
      xx += dx * dx, xy += dx * dy, yy += dy * dy;
    }
  return xx * yy - xy * xy - 0.04f * (xx + yy) * (xx + yy);
}

HIERARCHICAL(harris, 2, const unsigned char *in, size_t height, size_t width, float *out) {
  float shades[CORNER_ROWS + 4][CORNER_COLUMNS + 4];
  float across[CORNER_ROWS + 2][CORNER_COLUMNS + 2], down[CORNER_ROWS + 2][CORNER_COLUMNS + 2];
  int top = int(g.get_group_id(0)) * CORNER_ROWS - 2, left = int(g.get_group_id(1)) * CORNER_COLUMNS - 2;
  g.parallel_for_work_item(range<2>(CORNER_ROWS + 4, CORNER_COLUMNS + 4), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    shades[y][x] = clamped_shade(in, height, width, top + y, left + x);
  });
  g.parallel_for_work_item(range<2>(CORNER_ROWS + 2, CORNER_COLUMNS + 2), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    across[y][x] = sobel_across(shades, y, x), down[y][x] = sobel_down(shades, y, x);
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t row = it.get_global_id(0), column = it.get_global_id(1);
    if (row < height && column < width)
      out[row * width + column] = cornerness(across, down, it.get_local_id(0), it.get_local_id(1));
  });
} END

#ifdef ND_RANGE
ND_RANGE(harris, 2, const unsigned char *in, size_t height, size_t width, float *out) {
  local_accessor<float, 2> shades({CORNER_ROWS + 4, CORNER_COLUMNS + 4}, h);
  local_accessor<float, 2> across({CORNER_ROWS + 2, CORNER_COLUMNS + 2}, h), down(across.get_range(), h);
  h.parallel_for<harris_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    int top = int(it.get_group(0)) * CORNER_ROWS - 2, left = int(it.get_group(1)) * CORNER_COLUMNS - 2;
    for (int i = y; i < CORNER_ROWS + 4; i += CORNER_ROWS)
      for (int j = x; j < CORNER_COLUMNS + 4; j += CORNER_COLUMNS)
        shades[i][j] = clamped_shade(in, height, width, top + i, left + j);
    it.barrier(local_fence);
    for (int i = y; i < CORNER_ROWS + 2; i += CORNER_ROWS)
      for (int j = x; j < CORNER_COLUMNS + 2; j += CORNER_COLUMNS)
        across[i][j] = sobel_across(shades, i, j), down[i][j] = sobel_down(shades, i, j);
    it.barrier(local_fence);
    size_t row = it.get_global_id(0), column = it.get_global_id(1);
    if (row < height && column < width) out[row * width + column] = cornerness(across, down, y, x);
  });
}
#endif
