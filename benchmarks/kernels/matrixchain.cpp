// The fewest multiplications for each group's product of 40 matrices: a dynamic programme over ever longer stretches.
#include "common.hpp"

constexpr int FACTORS = 40;

// Matrix i has sides[i] rows and sides[i + 1] columns.
template <class Table, class Sides> long cheapest_split(const Table &costs, const Sides &sides, int first, int last) {
  long outer = long(sides[first]) * sides[last + 1], least = __LONG_MAX__;
  for (int split = first; split < last; ++split) {
    long cost = costs[first][split] + costs[split + 1][last] + outer * sides[split + 1];
    if (cost < least) least = cost;
  }
  return least;
}

HIERARCHICAL(matrixchain, 1, const int *in, long *out) {
  long costs[FACTORS][FACTORS];
  int sides[FACTORS + 1];
  const int *chain = in + g.get_group_id(0) * (FACTORS + 1);
  sides[FACTORS] = chain[FACTORS];
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    sides[l] = chain[l], costs[l][l] = 0;
  });
  for (int reach = 1; reach < FACTORS; ++reach)
    g.parallel_for_work_item([&](h_item<1> it) {
      int first = it.get_local_id(0), last = first + reach;
      if (last < FACTORS) costs[first][last] = cheapest_split(costs, sides, first, last);
    });
  out[g.get_group_id(0)] = costs[0][FACTORS - 1];
} END

#ifdef ND_RANGE
ND_RANGE(matrixchain, 1, const int *in, long *out) {
  local_accessor<long, 2> costs({FACTORS, FACTORS}, h);
  local_accessor<int> sides(FACTORS + 1, h);
  h.parallel_for<matrixchain_nd>(items, [=](nd_item<1> it) {
    const int *chain = in + it.get_group(0) * (FACTORS + 1);
    int first = it.get_local_id(0);
    sides[first] = chain[first], costs[first][first] = 0;
    if (first == 0) sides[FACTORS] = chain[FACTORS];
    for (int reach = 1; reach < FACTORS; ++reach) {
      it.barrier(local_fence);
      int last = first + reach;
      if (last < FACTORS) costs[first][last] = cheapest_split(costs, sides, first, last);
    }
    if (first == 0) out[it.get_group(0)] = costs[0][FACTORS - 1];
  });
}
#endif
