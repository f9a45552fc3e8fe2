// Forward substitution in doubles: each group's lower triangular system of 20 equations, for 12 right-hand sides.
#include "common.hpp"

constexpr int TRIANGLE = 20, RIGHT_SIDES = 12;

HIERARCHICAL(trisolve, 2, const double *matrices, const double *sides, double *out) {
  double lower[TRIANGLE][TRIANGLE], values[TRIANGLE][RIGHT_SIDES];
  const double *matrix = matrices + g.get_group_id(0) * TRIANGLE * TRIANGLE;
  g.parallel_for_work_item(range<2>(TRIANGLE, TRIANGLE), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    if (x <= y) lower[y][x] = matrix[y * TRIANGLE + x];
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    values[y][x] = sides[it.get_global_id(0) * RIGHT_SIDES + x];
  });
  for (int k = 0; k < TRIANGLE; ++k) {
    g.parallel_for_work_item([&](h_item<2> it) {
      if (int(it.get_local_id(0)) == k) values[k][it.get_local_id(1)] /= lower[k][k];
    });
    g.parallel_for_work_item([&](h_item<2> it) {
      int y = it.get_local_id(0), x = it.get_local_id(1);
      if (y > k) values[y][x] -= lower[y][k] * values[k][x];
    });
  }
  g.parallel_for_work_item([&](h_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    out[it.get_global_id(0) * RIGHT_SIDES + x] = values[y][x];
  });
} END

#ifdef ND_RANGE
ND_RANGE(trisolve, 2, const double *matrices, const double *sides, double *out) {
  local_accessor<double, 2> lower({TRIANGLE, TRIANGLE}, h), solved({TRIANGLE, RIGHT_SIDES}, h);
  h.parallel_for<trisolve_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    size_t row = it.get_global_id(0);
    for (int j = x; j < y; j += RIGHT_SIDES) lower[y][j] = matrices[row * TRIANGLE + j];
    double value = sides[row * RIGHT_SIDES + x], diagonal = matrices[row * TRIANGLE + y];
    for (int k = 0; k < TRIANGLE; ++k) {
      if (y == k) solved[k][x] = value /= diagonal;
      it.barrier(local_fence);
      if (y > k) value -= lower[y][k] * solved[k][x];
    }
    out[row * RIGHT_SIDES + x] = value;
  });
}
#endif
