// Red, green and blue from a 16-bit Bayer mosaic (RGGB), by bilinear interpolation on tiles of 4 by 64.
#include "common.hpp"

constexpr int MOSAIC_ROWS = 4, MOSAIC_COLUMNS = 64;

// Reflection at the edge keeps a sensor's colour.
inline size_t reflected(int i, int side) { return i < 0 ? 1 : i == side ? side - 2 : i; }

// The pixel at y, x of the tile, which has a border of one.
template <class Tile> void develop(const Tile &tile, int y, int x, unsigned short *rgb) {
  int own = tile[y + 1][x + 1];
  int across = tile[y + 1][x] + tile[y + 1][x + 2], down = tile[y][x + 1] + tile[y + 2][x + 1];
  int corners = tile[y][x] + tile[y][x + 2] + tile[y + 2][x] + tile[y + 2][x + 2];
  bool green = (y + x) % 2, red_row = y % 2 == 0;
  int of_this_row = green ? (across + 1) / 2 : own, of_next_row = green ? (down + 1) / 2 : (corners + 2) / 4;
  rgb[0] = red_row ? of_this_row : of_next_row;
  rgb[1] = green ? own : (across + down + 2) / 4;
  rgb[2] = red_row ? of_next_row : of_this_row;
}

HIERARCHICAL(demosaic, 2, const unsigned short *in, size_t n, unsigned short *out) {
  unsigned short tile[MOSAIC_ROWS + 2][MOSAIC_COLUMNS + 2];
  int top = int(g.get_group_id(0)) * MOSAIC_ROWS - 1, left = int(g.get_group_id(1)) * MOSAIC_COLUMNS - 1;
  g.parallel_for_work_item(range<2>(MOSAIC_ROWS + 2, MOSAIC_COLUMNS + 2), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    tile[y][x] = in[reflected(top + y, n) * n + reflected(left + x, n)];
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    develop(tile, it.get_local_id(0), it.get_local_id(1), out + 3 * (it.get_global_id(0) * n + it.get_global_id(1)));
  });
} END

#ifdef ND_RANGE
ND_RANGE(demosaic, 2, const unsigned short *in, size_t n, unsigned short *out) {
  local_accessor<unsigned short, 2> tile({MOSAIC_ROWS + 2, MOSAIC_COLUMNS + 2}, h);
  h.parallel_for<demosaic_nd>(items, [=](nd_item<2> it) {
    int top = int(it.get_group(0)) * MOSAIC_ROWS - 1, left = int(it.get_group(1)) * MOSAIC_COLUMNS - 1;
    for (int y = it.get_local_id(0); y < MOSAIC_ROWS + 2; y += MOSAIC_ROWS)
      for (int x = it.get_local_id(1); x < MOSAIC_COLUMNS + 2; x += MOSAIC_COLUMNS)
        tile[y][x] = in[reflected(top + y, n) * n + reflected(left + x, n)];
    it.barrier(local_fence);
    develop(tile, it.get_local_id(0), it.get_local_id(1), out + 3 * (it.get_global_id(0) * n + it.get_global_id(1)));
  });
}
#endif
