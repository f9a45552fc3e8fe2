// The brightest pixel within 7 by 7, along rows and then columns. The picture's sides are no multiples of a tile's.
#include "common.hpp"

constexpr int PANE_ROWS = 12, PANE_COLUMNS = 32, REACH = 3;
constexpr int FRAME_ROWS = PANE_ROWS + 2 * REACH, FRAME_COLUMNS = PANE_COLUMNS + 2 * REACH;

inline float pixel_or_black(const float *in, int height, int width, int row, int column) {
  return row >= 0 && row < height && column >= 0 && column < width ? in[size_t(row) * width + column] : 0;
}

inline float brightest(const float *line, int stride) {
  float peak = line[0];
  for (int k = 1; k <= 2 * REACH; ++k) peak = sycl::fmax(peak, line[k * stride]);
  return peak;
}

HIERARCHICAL(dilate, 2, const float *in, size_t height, size_t width, float *out) {
  float frame[FRAME_ROWS][FRAME_COLUMNS], across[FRAME_ROWS * PANE_COLUMNS];
  int top = int(g.get_group_id(0)) * PANE_ROWS - REACH, left = int(g.get_group_id(1)) * PANE_COLUMNS - REACH;
  g.parallel_for_work_item(range<2>(FRAME_ROWS, FRAME_COLUMNS), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    frame[y][x] = pixel_or_black(in, height, width, top + y, left + x);
  });
  g.parallel_for_work_item(range<2>(FRAME_ROWS, PANE_COLUMNS), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    across[y * PANE_COLUMNS + x] = brightest(&frame[y][x], 1);
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t row = it.get_global_id(0), column = it.get_global_id(1);
    int y = it.get_local_id(0), x = it.get_local_id(1);
    if (row < height && column < width)
      out[row * width + column] = brightest(&across[y * PANE_COLUMNS + x], PANE_COLUMNS);
  });
} END

#ifdef ND_RANGE
ND_RANGE(dilate, 2, const float *in, size_t height, size_t width, float *out) {
  local_accessor<float, 2> frame({FRAME_ROWS, FRAME_COLUMNS}, h);
  local_accessor<float> across(FRAME_ROWS * PANE_COLUMNS, h);
  h.parallel_for<dilate_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    int top = int(it.get_group(0)) * PANE_ROWS - REACH, left = int(it.get_group(1)) * PANE_COLUMNS - REACH;
    for (int i = y; i < FRAME_ROWS; i += PANE_ROWS)
      for (int j = x; j < FRAME_COLUMNS; j += PANE_COLUMNS)
        frame[i][j] = pixel_or_black(in, height, width, top + i, left + j);
    it.barrier(local_fence);
    for (int i = y; i < FRAME_ROWS; i += PANE_ROWS) across[i * PANE_COLUMNS + x] = brightest(&frame[i][x], 1);
    it.barrier(local_fence);
    size_t row = it.get_global_id(0), column = it.get_global_id(1);
    if (row < height && column < width)
      out[row * width + column] = brightest(&across[y * PANE_COLUMNS + x], PANE_COLUMNS);
  });
}
#endif
