// Each group solves 14 equations in doubles, by Gauss-Jordan elimination with row pivoting. An item has a coefficient.
#include "common.hpp"

constexpr int EQUATIONS = 14, AUGMENTED = EQUATIONS + 1;  // the last column is the right-hand side

template <class Matrix> int pivot_row(const Matrix &matrix, int k) {
  int best = k;
  for (int row = k + 1; row < EQUATIONS; ++row)
    if (sycl::fabs(matrix[row][k]) > sycl::fabs(matrix[best][k])) best = row;
  return best;
}

// What cell (i, j) becomes when rows k and `pivot` change places and column k is cleared.
template <class Matrix> double eliminated(const Matrix &matrix, int i, int j, int k, int pivot) {
  double scaled = matrix[pivot][j] / matrix[pivot][k];
  int source = i == pivot ? k : i;
  return i == k ? scaled : matrix[source][j] - matrix[source][k] * scaled;
}

HIERARCHICAL(gaussjordan, 2, const double *in, double *out) {
  double matrix[EQUATIONS][AUGMENTED];
  private_memory<double, 2> own(g);
  size_t first = g.get_group_id(1) * EQUATIONS;
  g.parallel_for_work_item([&](h_item<2> it) {
    int i = it.get_local_id(0), j = it.get_local_id(1);
    own(it) = in[(first + i) * AUGMENTED + j];
  });
  for (int k = 0; k < EQUATIONS; ++k) {
    g.parallel_for_work_item([&](h_item<2> it) { matrix[it.get_local_id(0)][it.get_local_id(1)] = own(it); });
    int pivot = pivot_row(matrix, k);
    g.parallel_for_work_item([&](h_item<2> it) {
      int i = it.get_local_id(0), j = it.get_local_id(1);
      if (j > k) own(it) = eliminated(matrix, i, j, k, pivot);
    });
  }
  g.parallel_for_work_item([&](h_item<2> it) {
    if (it.get_local_id(1) == EQUATIONS) out[first + it.get_local_id(0)] = own(it);
  });
} END

#ifdef ND_RANGE
ND_RANGE(gaussjordan, 2, const double *in, double *out) {
  local_accessor<double, 2> matrix({EQUATIONS, AUGMENTED}, h);
  local_accessor<int> pivot(1, h);
  h.parallel_for<gaussjordan_nd>(items, [=](nd_item<2> it) {
    int i = it.get_local_id(0), j = it.get_local_id(1);
    size_t row = it.get_group(1) * EQUATIONS + i;
    double own = in[row * AUGMENTED + j];
    for (int k = 0; k < EQUATIONS; ++k) {
      matrix[i][j] = own;
      it.barrier(local_fence);
      if (i == 0 && j == 0) pivot[0] = pivot_row(matrix, k);
      it.barrier(local_fence);
      if (j > k) own = eliminated(matrix, i, j, k, pivot[0]);
      it.barrier(local_fence);
    }
    if (j == EQUATIONS) out[row] = own;
  });
}
#endif
