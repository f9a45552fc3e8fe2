// The eigenvalues of each symmetric 16 by 16 matrix of doubles, in order, by Jacobi's rotations, eight at a time.
#include "common.hpp"

constexpr int EIGEN_SIDE = 16, EIGEN_PAIRS = EIGEN_SIDE / 2, EIGEN_ROUNDS = 8 * (EIGEN_SIDE - 1);

struct Givens { double cosine, sine; int p, q; };

// The pairs meet as in a round-robin tournament.
inline Givens rotation_for(const double *a, int turn, int pair) {
  int others = EIGEN_SIDE - 1, p = (turn + pair) % others, q = pair == 0 ? others : (turn + others - pair) % others;
  double off = a[p * EIGEN_SIDE + q], tangent = 0;
  if (sycl::fabs(off) > 1e-15) {
    double gap = a[q * EIGEN_SIDE + q] - a[p * EIGEN_SIDE + p];
    tangent = 2 * off / (gap + sycl::copysign(sycl::sqrt(gap * gap + 4 * off * off), gap));
  }
  double cosine = 1 / sycl::sqrt(1 + tangent * tangent);
  return {cosine, tangent * cosine, p, q};
}

inline void rotate_block(double *a, Givens rows, Givens columns) {
  double *upper = a + rows.p * EIGEN_SIDE, *lower = a + rows.q * EIGEN_SIDE;
  int p = columns.p, q = columns.q;
  double pp = rows.cosine * upper[p] - rows.sine * lower[p], pq = rows.cosine * upper[q] - rows.sine * lower[q];
  double qp = rows.sine * upper[p] + rows.cosine * lower[p], qq = rows.sine * upper[q] + rows.cosine * lower[q];
  upper[p] = columns.cosine * pp - columns.sine * pq, upper[q] = columns.sine * pp + columns.cosine * pq;
  lower[p] = columns.cosine * qp - columns.sine * qq, lower[q] = columns.sine * qp + columns.cosine * qq;
}

inline void store_eigenvalue(const double *a, int own, double *sorted) {
  double value = a[own * (EIGEN_SIDE + 1)];
  int place = 0;
  for (int i = 0; i < EIGEN_SIDE; ++i) {
    double other = a[i * (EIGEN_SIDE + 1)];
    place += other < value || (other == value && i < own);
  }
  sorted[place] = value;
}

HIERARCHICAL(jacobi, 2, const double *in, double *out) {
  double a[EIGEN_SIDE * EIGEN_SIDE];
  Givens rotations[EIGEN_PAIRS];
  size_t matrix = g.get_group_id(0);
  g.parallel_for_work_item(range<2>(EIGEN_SIDE, EIGEN_SIDE), [&](h_item<2> it) {
    int i = it.get_logical_local_id(0) * EIGEN_SIDE + it.get_logical_local_id(1);
    a[i] = in[matrix * EIGEN_SIDE * EIGEN_SIDE + i];
  });
  for (int turn = 0; turn < EIGEN_ROUNDS; ++turn) {
    g.parallel_for_work_item(range<2>(1, EIGEN_PAIRS), [&](h_item<2> it) {
      int pair = it.get_logical_local_id(1);
      rotations[pair] = rotation_for(a, turn, pair);
    });
    g.parallel_for_work_item([&](h_item<2> it) {
      rotate_block(a, rotations[it.get_local_id(0)], rotations[it.get_local_id(1)]);
    });
  }
  g.parallel_for_work_item(range<2>(1, EIGEN_SIDE), [&](h_item<2> it) {
    store_eigenvalue(a, it.get_logical_local_id(1), out + matrix * EIGEN_SIDE);
  });
} END

#ifdef ND_RANGE
ND_RANGE(jacobi, 2, const double *in, double *out) {
  local_accessor<double> a(EIGEN_SIDE * EIGEN_SIDE, h);
  local_accessor<Givens> rotations(EIGEN_PAIRS, h);
  h.parallel_for<jacobi_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1), l = y * EIGEN_PAIRS + x;
    size_t matrix = it.get_group(0);
    for (int i = 0; i < EIGEN_SIDE * EIGEN_SIDE; i += EIGEN_PAIRS * EIGEN_PAIRS)
      a[i + l] = in[matrix * EIGEN_SIDE * EIGEN_SIDE + i + l];
    for (int turn = 0; turn < EIGEN_ROUNDS; ++turn) {
      it.barrier(local_fence);
      if (y == 0) rotations[x] = rotation_for(&a[0], turn, x);
      it.barrier(local_fence);
      rotate_block(&a[0], rotations[y], rotations[x]);
    }
    it.barrier(local_fence);
    if (l < EIGEN_SIDE) store_eigenvalue(&a[0], l, out + matrix * EIGEN_SIDE);
  });
}
#endif
