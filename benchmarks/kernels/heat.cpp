// Three steps of heat flow with sources, on overlapping tiles that lose a ring of cells a step. Outside the plate is 0.
#include "common.hpp"

constexpr int PLATE_ROWS = 16, PLATE_COLUMNS = 32, TICKS = 3;

inline bool within_ring(int y, int x, int ring) {
  return y >= ring && y < PLATE_ROWS - ring && x >= ring && x < PLATE_COLUMNS - ring;
}

inline bool on_plate(int row, int column, int side) { return row >= 0 && row < side && column >= 0 && column < side; }

template <class Tile> float diffused(const Tile &tile, int y, int x) {
  return 0.5f * tile[y][x] + 0.125f * (tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1]);
}

HIERARCHICAL(heat, 2, const float *in, const float *sources, size_t n, float *out) {
  float tile[PLATE_ROWS][PLATE_COLUMNS];
  private_memory<float, 2> own(g), source(g);
  int top = int(g.get_group_id(0)) * (PLATE_ROWS - 2 * TICKS) - TICKS;
  int left = int(g.get_group_id(1)) * (PLATE_COLUMNS - 2 * TICKS) - TICKS;
  g.parallel_for_work_item([&](h_item<2> it) {
    int row = top + int(it.get_local_id(0)), column = left + int(it.get_local_id(1));
    bool inside = on_plate(row, column, n);
    own(it) = inside ? in[row * n + column] : 0;
    source(it) = inside ? sources[row * n + column] : 0;
  });
  for (int ring = 1; ring <= TICKS; ++ring) {
    g.parallel_for_work_item([&](h_item<2> it) { tile[it.get_local_id(0)][it.get_local_id(1)] = own(it); });
    g.parallel_for_work_item([&](h_item<2> it) {
      int y = it.get_local_id(0), x = it.get_local_id(1);
      if (within_ring(y, x, ring) && on_plate(top + y, left + x, n)) own(it) = diffused(tile, y, x) + source(it);
    });
  }
  g.parallel_for_work_item([&](h_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    if (within_ring(y, x, TICKS) && on_plate(top + y, left + x, n)) out[(top + y) * n + left + x] = own(it);
  });
} END

#ifdef ND_RANGE
ND_RANGE(heat, 2, const float *in, const float *sources, size_t n, float *out) {
  local_accessor<float, 2> tile({PLATE_ROWS, PLATE_COLUMNS}, h);
  h.parallel_for<heat_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    int row = int(it.get_group(0)) * (PLATE_ROWS - 2 * TICKS) - TICKS + y;
    int column = int(it.get_group(1)) * (PLATE_COLUMNS - 2 * TICKS) - TICKS + x;
    bool inside = on_plate(row, column, n);
    size_t at = row * n + column;
    float own = inside ? in[at] : 0, source = inside ? sources[at] : 0;
    for (int ring = 1; ring <= TICKS; ++ring) {
      tile[y][x] = own;
      it.barrier(local_fence);
      if (inside && within_ring(y, x, ring)) own = diffused(tile, y, x) + source;
      if (ring < TICKS) it.barrier(local_fence);
    }
    if (inside && within_ring(y, x, TICKS)) out[at] = own;
  });
}
#endif
