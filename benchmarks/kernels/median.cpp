// A 3 by 3 median filter on bytes. The picture's edge repeats, and its size is no multiple of the tile's.
#include "common.hpp"

inline int middle_of(int a, int b, int c) { return sycl::max(sycl::min(a, b), sycl::min(sycl::max(a, b), c)); }

template <class Window> int median_of(Window at) {
  int lows = 0, highs = 255, middles[3];
  for (int y = 0; y < 3; ++y) {
    int a = at(y, 0), b = at(y, 1), c = at(y, 2);
    lows = sycl::max(lows, sycl::min(a, sycl::min(b, c)));
    highs = sycl::min(highs, sycl::max(a, sycl::max(b, c)));
    middles[y] = middle_of(a, b, c);
  }
  return middle_of(lows, middle_of(middles[0], middles[1], middles[2]), highs);
}

HIERARCHICAL(median, 2, const unsigned char *in, size_t n, unsigned char *out) {
  unsigned char tile[T + 2][T + 2];
  int top = g.get_group_id(0) * T, left = g.get_group_id(1) * T, last = n - 1;
  g.parallel_for_work_item(range<2>(T + 2, T + 2), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    tile[y][x] = in[sycl::clamp(top + y - 1, 0, last) * n + sycl::clamp(left + x - 1, 0, last)];
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    if (top + y <= last && left + x <= last)
      out[(top + y) * n + left + x] = median_of([&](int down, int right) { return tile[y + down][x + right]; });
  });
} END

#ifdef ND_RANGE
ND_RANGE(median, 2, const unsigned char *in, size_t n, unsigned char *out) {
  local_accessor<unsigned char, 2> tile({T + 2, T + 2}, h);
  h.parallel_for<median_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1), top = it.get_group(0) * T, left = it.get_group(1) * T, last = n - 1;
    for (int row = y; row < T + 2; row += T)
      for (int column = x; column < T + 2; column += T)
        tile[row][column] = in[sycl::clamp(top + row - 1, 0, last) * n + sycl::clamp(left + column - 1, 0, last)];
    it.barrier(local_fence);
    if (top + y <= last && left + x <= last)
      out[(top + y) * n + left + x] = median_of([&](int down, int right) { return tile[y + down][x + right]; });
  });
}
#endif
