// A 3 by 3 convolution of six padded planes into one, by Winograd's transform. The filters come transformed.
#include "common.hpp"

constexpr int PLANES = 6, QUADS = 8, WINDOW = 2 * QUADS + 2;  // each of QUADS by QUADS items makes 2 by 2 outputs

struct Spectrum { float at[4][4]; };

template <class Window> void add_plane(Spectrum &sum, Window window, int y, int x, const float *filter) {
  float rows[4][4];
  for (int j = 0; j < 4; ++j) {
    float a = window[y][x + j], b = window[y + 1][x + j], c = window[y + 2][x + j], d = window[y + 3][x + j];
    rows[0][j] = a - c, rows[1][j] = b + c, rows[2][j] = c - b, rows[3][j] = b - d;
  }
  for (int i = 0; i < 4; ++i) {
    sum.at[i][0] += (rows[i][0] - rows[i][2]) * filter[4 * i];
    sum.at[i][1] += (rows[i][1] + rows[i][2]) * filter[4 * i + 1];
    sum.at[i][2] += (rows[i][2] - rows[i][1]) * filter[4 * i + 2];
    sum.at[i][3] += (rows[i][1] - rows[i][3]) * filter[4 * i + 3];
  }
}

inline void store_quad(const Spectrum &sum, float *corner, size_t n) {
  float rows[2][4];
  for (int j = 0; j < 4; ++j) {
    rows[0][j] = sum.at[0][j] + sum.at[1][j] + sum.at[2][j];
    rows[1][j] = sum.at[1][j] - sum.at[2][j] - sum.at[3][j];
  }
  for (int i = 0; i < 2; ++i) {
    corner[i * n] = rows[i][0] + rows[i][1] + rows[i][2];
    corner[i * n + 1] = rows[i][1] - rows[i][2] - rows[i][3];
  }
}

HIERARCHICAL(winograd, 2, const float *in, const float *filters, size_t n, float *out) {
  float window[WINDOW][WINDOW];
  private_memory<Spectrum, 2> sum(g);
  size_t top = g.get_group_id(0) * 2 * QUADS, left = g.get_group_id(1) * 2 * QUADS, padded = n + 2;
  g.parallel_for_work_item([&](h_item<2> it) { sum(it) = {}; });
  for (int plane = 0; plane < PLANES; ++plane) {
    g.parallel_for_work_item(range<2>(WINDOW, WINDOW), [&](h_item<2> it) {
      size_t y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
      window[y][x] = in[(plane * padded + top + y) * padded + left + x];
    });
    g.parallel_for_work_item([&](h_item<2> it) {
      add_plane(sum(it), window, 2 * it.get_local_id(0), 2 * it.get_local_id(1), filters + 16 * plane);
    });
  }
  g.parallel_for_work_item([&](h_item<2> it) {
    store_quad(sum(it), out + 2 * (it.get_global_id(0) * n + it.get_global_id(1)), n);
  });
} END

#ifdef ND_RANGE
ND_RANGE(winograd, 2, const float *in, const float *filters, size_t n, float *out) {
  local_accessor<float, 3> windows({2, WINDOW, WINDOW}, h);
  h.parallel_for<winograd_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    size_t top = it.get_group(0) * 2 * QUADS, left = it.get_group(1) * 2 * QUADS, padded = n + 2;
    Spectrum sum = {};
    for (int plane = 0; plane < PLANES; ++plane) {
      for (int row = y; row < WINDOW; row += QUADS)
        for (int column = x; column < WINDOW; column += QUADS)
          windows[plane % 2][row][column] = in[(plane * padded + top + row) * padded + left + column];
      it.barrier(local_fence);
      add_plane(sum, windows[plane % 2], 2 * y, 2 * x, filters + 16 * plane);
    }
    store_quad(sum, out + 2 * (it.get_global_id(0) * n + it.get_global_id(1)), n);
  });
}
#endif
