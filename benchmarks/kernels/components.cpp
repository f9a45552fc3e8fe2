// The connected components in each tile of a ragged picture: cells take their neighbours' least label until settled.
#include "common.hpp"

constexpr int BACKGROUND = T * T;  // above every cell's label

template <class Tile> int least_label_around(const Tile &labels, size_t y, size_t x) {
  int least = labels[y][x];
  if (least == BACKGROUND) return least;
  if (y > 0) least = sycl::min(least, labels[y - 1][x]);
  if (x > 0) least = sycl::min(least, labels[y][x - 1]);
  if (y + 1 < T) least = sycl::min(least, labels[y + 1][x]);
  if (x + 1 < T) least = sycl::min(least, labels[y][x + 1]);
  return least;
}

HIERARCHICAL(components, 2, const unsigned char *in, size_t n, int *out) {
  int labels[T][T];
  private_memory<int, 2> least(g);
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1), row = it.get_global_id(0), column = it.get_global_id(1);
    labels[y][x] = row < n && column < n && in[row * n + column] ? y * T + x : BACKGROUND;
  });
  bool changed;
  do {
    changed = false;
    g.parallel_for_work_item([&](h_item<2> it) {
      least(it) = least_label_around(labels, it.get_local_id(0), it.get_local_id(1));
    });
    g.parallel_for_work_item([&](h_item<2> it) {
      int &label = labels[it.get_local_id(0)][it.get_local_id(1)];
      if (least(it) < label) label = least(it), changed = true;  // every writer stores the same flag
    });
  } while (changed);
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t row = it.get_global_id(0), column = it.get_global_id(1);
    if (row < n && column < n) out[row * n + column] = least(it);
  });
} END

#ifdef ND_RANGE
ND_RANGE(components, 2, const unsigned char *in, size_t n, int *out) {
  local_accessor<int, 2> labels({T, T}, h);
  local_accessor<int> last_change(1, h);  // a round's number, so that it needs no clearing
  h.parallel_for<components_nd>(items, [=](nd_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1), row = it.get_global_id(0), column = it.get_global_id(1);
    bool inside = row < n && column < n;
    int own = inside && in[row * n + column] ? y * T + x : BACKGROUND, pass = 0;
    if (y == 0 && x == 0) last_change[0] = 0;
    do {
      ++pass;
      labels[y][x] = own;
      it.barrier(local_fence);
      int least = least_label_around(labels, y, x);
      if (least < own) own = least, last_change[0] = pass;
      it.barrier(local_fence);
    } while (last_change[0] == pass);
    if (inside) out[row * n + column] = own;
  });
}
#endif
