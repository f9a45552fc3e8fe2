// One generation of the Game of Life on a torus of bytes, whose size is no multiple of the group's. It uses no tile.
#include "common.hpp"

inline void live(const unsigned char *in, size_t n, unsigned char *out, size_t y, size_t x) {
  if (y >= n || x >= n) return;
  const unsigned char *up = in + (y ? y - 1 : n - 1) * n, *row = in + y * n, *down = in + (y + 1 < n ? y + 1 : 0) * n;
  size_t left = x ? x - 1 : n - 1, right = x + 1 < n ? x + 1 : 0;
  int around = up[left] + up[x] + up[right] + row[left] + row[right] + down[left] + down[x] + down[right];
  out[y * n + x] = (around | row[x]) == 3;
}

HIERARCHICAL(life, 2, const unsigned char *in, size_t n, unsigned char *out) {
  g.parallel_for_work_item([&](h_item<2> it) { live(in, n, out, it.get_global_id(0), it.get_global_id(1)); });
} END

#ifdef ND_RANGE
ND_RANGE(life, 2, const unsigned char *in, size_t n, unsigned char *out) {
  h.parallel_for<life_nd>(items, [=](nd_item<2> it) { live(in, n, out, it.get_global_id(0), it.get_global_id(1)); });
}
#endif
