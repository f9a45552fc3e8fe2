// The sums along lines of 32 slopes through each 32 by 32 picture, by Brady's fast Radon transform. Rows wrap around.
#include "common.hpp"

constexpr int RADON_SIDE = 32, RADON_CELLS = RADON_SIDE * RADON_SIDE, RADON_ROWS = 8;

struct LineSums { int flatter, steeper; };

// Joins the lines of one slope through two strips of `span` rows, into lines of two slopes through both.
inline LineSums joined_lines(const int *sums, int span, int pair, int x) {
  int slope = pair & (span - 1), upper = (2 * pair - slope) * RADON_SIDE, lower = upper + span * RADON_SIDE;
  int above = sums[upper + x], flatter = sums[lower + (x + slope) % RADON_SIDE];
  return {above + flatter, above + sums[lower + (x + slope + 1) % RADON_SIDE]};
}

HIERARCHICAL(radon, 2, const int *in, int *out) {
  int sums[2][RADON_CELLS], now = 0;
  size_t first = g.get_group_id(0) * RADON_CELLS;
  g.parallel_for_work_item(range<2>(RADON_SIDE, RADON_SIDE), [&](h_item<2> it) {
    int i = it.get_logical_local_id(0) * RADON_SIDE + it.get_logical_local_id(1);
    sums[0][i] = in[first + i];
  });
  for (int span = 1; span < RADON_SIDE; span *= 2, now = 1 - now)
    g.parallel_for_work_item(range<2>(RADON_SIDE / 2, RADON_SIDE), [&](h_item<2> it) {
      int pair = it.get_logical_local_id(0), x = it.get_logical_local_id(1), i = 2 * pair * RADON_SIDE + x;
      LineSums lines = joined_lines(sums[now], span, pair, x);
      sums[1 - now][i] = lines.flatter, sums[1 - now][i + RADON_SIDE] = lines.steeper;
    });
  g.parallel_for_work_item(range<2>(RADON_SIDE, RADON_SIDE), [&](h_item<2> it) {
    int i = it.get_logical_local_id(0) * RADON_SIDE + it.get_logical_local_id(1);
    out[first + i] = sums[now][i];
  });
} END

#ifdef ND_RANGE
ND_RANGE(radon, 2, const int *in, int *out) {
  local_accessor<int, 2> sums({2, RADON_CELLS}, h);
  h.parallel_for<radon_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1), now = 0;
    size_t first = it.get_group(0) * RADON_CELLS;
    for (int k = 0; k < RADON_SIDE / 2; k += RADON_ROWS) {
      int upper = 2 * (y + k) * RADON_SIDE, lower = upper + RADON_SIDE;
      int above = in[first + upper + x];
      sums[0][upper + x] = above + in[first + lower + x];
      sums[0][lower + x] = above + in[first + lower + (x + 1) % RADON_SIDE];
    }
    for (int span = 2; span < RADON_SIDE / 2; span *= 2, now = 1 - now) {
      it.barrier(local_fence);
      for (int k = 0; k < RADON_SIDE / 2; k += RADON_ROWS) {
        int i = 2 * (y + k) * RADON_SIDE + x;
        LineSums lines = joined_lines(&sums[now][0], span, y + k, x);
        sums[1 - now][i] = lines.flatter, sums[1 - now][i + RADON_SIDE] = lines.steeper;
      }
    }
    it.barrier(local_fence);
    for (int k = 0; k < RADON_SIDE / 2; k += RADON_ROWS) {
      size_t at = first + 2 * (y + k) * RADON_SIDE + x;
      LineSums lines = joined_lines(&sums[now][0], RADON_SIDE / 2, y + k, x);
      out[at] = lines.flatter, out[at + RADON_SIDE] = lines.steeper;
    }
  });
}
#endif
