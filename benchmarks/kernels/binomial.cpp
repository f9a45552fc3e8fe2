// The price of each group's American put in doubles, backwards through a binomial tree of 127 steps.
#include "common.hpp"

constexpr int LEAVES = 128;
constexpr double GROWTH = 1.0002;  // of money, in a step

// What a node's upper and lower successors count for, where the stock moves by a factor of `up` or 1 / `up`.
inline double rise_weight(double up) { return (GROWTH - 1 / up) / (up - 1 / up) / GROWTH; }
inline double fall_weight(double up) { return 1 / GROWTH - rise_weight(up); }

inline double leaf_stock(double spot, double up, int leaf) {
  return spot * sycl::exp((2 * leaf - (LEAVES - 1)) * sycl::log(up));
}

HIERARCHICAL(binomial, 1, const double *spots, const double *strikes, const double *ups, double *out) {
  double values[2][LEAVES];
  private_memory<double> stock(g);
  size_t option = g.get_group_id(0);
  double strike = strikes[option], up = ups[option], rise = rise_weight(up), fall = fall_weight(up);
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    stock(it) = leaf_stock(spots[option], up, l);
    values[LEAVES % 2][l] = sycl::fmax(strike - stock(it), 0.0);
  });
  for (int nodes = LEAVES - 1; nodes > 0; --nodes)
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0), now = nodes % 2;
      if (l >= nodes) return;
      stock(it) *= up;
      values[now][l] = sycl::fmax(strike - stock(it), fall * values[1 - now][l] + rise * values[1 - now][l + 1]);
    });
  out[option] = values[1][0];
} END

#ifdef ND_RANGE
ND_RANGE(binomial, 1, const double *spots, const double *strikes, const double *ups, double *out) {
  local_accessor<double, 2> values({2, LEAVES}, h);
  h.parallel_for<binomial_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    size_t option = it.get_group(0);
    double strike = strikes[option], up = ups[option], rise = rise_weight(up), fall = fall_weight(up);
    double stock = leaf_stock(spots[option], up, l), value = sycl::fmax(strike - stock, 0.0);
    values[LEAVES % 2][l] = value;
    for (int nodes = LEAVES - 1; nodes > 0; --nodes) {
      it.barrier(local_fence);
      int now = nodes % 2;
      if (l < nodes) {
        stock *= up;
        values[now][l] = value = sycl::fmax(strike - stock, fall * value + rise * values[1 - now][l + 1]);
      }
    }
    if (l == 0) out[option] = value;
  });
}
#endif
