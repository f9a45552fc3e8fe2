// Which of 9 by 9 shifts best matches each 8 by 8 block of bytes to the frame before, which has a border of four cells.
#include "common.hpp"

constexpr size_t PATCH = 8, SHIFTS = 9, SEARCHED = PATCH + SHIFTS - 1;

template <class Tile, class Window>
int mismatch_at(const Tile &patch, const Window &window, size_t down, size_t right) {
  int sum = 0;
  for (size_t y = 0; y < PATCH; ++y)
    for (size_t x = 0; x < PATCH; ++x) sum += sycl::abs(patch[y][x] - window[down + y][right + x]);
  return sum;
}

// The first of equals wins.
template <class Array> int best_shift(const Array &mismatches) {
  int best = 0, least = mismatches[0];
  for (size_t shift = 1; shift < SHIFTS * SHIFTS; ++shift)
    if (mismatches[shift] < least) best = shift, least = mismatches[shift];
  return best;
}

HIERARCHICAL(motion, 2, const unsigned char *frame, const unsigned char *before, size_t n, int *out) {
  unsigned char patch[PATCH][PATCH], window[SEARCHED][SEARCHED];
  int mismatches[SHIFTS * SHIFTS];
  size_t top = g.get_group_id(0) * PATCH, left = g.get_group_id(1) * PATCH, pitch = n + SHIFTS - 1;
  g.parallel_for_work_item(range<2>(PATCH, PATCH), [&](h_item<2> it) {
    size_t y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    patch[y][x] = frame[(top + y) * n + left + x];
  });
  g.parallel_for_work_item(range<2>(SEARCHED, SEARCHED), [&](h_item<2> it) {
    size_t y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    window[y][x] = before[(top + y) * pitch + left + x];
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1);
    mismatches[y * SHIFTS + x] = mismatch_at(patch, window, y, x);
  });
  out[g.get_group_id(0) * (n / PATCH) + g.get_group_id(1)] = best_shift(mismatches);
} END

#ifdef ND_RANGE
ND_RANGE(motion, 2, const unsigned char *frame, const unsigned char *before, size_t n, int *out) {
  local_accessor<unsigned char, 2> patch({PATCH, PATCH}, h), window({SEARCHED, SEARCHED}, h);
  local_accessor<int> mismatches(SHIFTS * SHIFTS, h);
  h.parallel_for<motion_nd>(items, [=](nd_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1);
    size_t top = it.get_group(0) * PATCH, left = it.get_group(1) * PATCH, pitch = n + SHIFTS - 1;
    if (y < PATCH && x < PATCH) patch[y][x] = frame[(top + y) * n + left + x];
    for (size_t row = y; row < SEARCHED; row += SHIFTS)
      for (size_t column = x; column < SEARCHED; column += SHIFTS)
        window[row][column] = before[(top + row) * pitch + left + column];
    it.barrier(local_fence);
    mismatches[y * SHIFTS + x] = mismatch_at(patch, window, y, x);
    it.barrier(local_fence);
    if (y == 0 && x == 0) out[it.get_group(0) * (n / PATCH) + it.get_group(1)] = best_shift(mismatches);
  });
}
#endif
