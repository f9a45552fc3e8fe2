// Sparse matrix (CSR) times vector, one group a row; row lengths differ.
#include "common.hpp"

constexpr size_t W = 32;

HIERARCHICAL(spmv, 1, const int *starts, const int *columns, const float *values, const float *x, float *out) {
  float partial[W];
  size_t row = g.get_group_id(0);
  int begin = starts[row], end = starts[row + 1];
  g.parallel_for_work_item([&](h_item<1> it) {
    float sum = 0;
    for (int i = begin + it.get_local_id(0); i < end; i += W) sum += values[i] * x[columns[i]];
    partial[it.get_local_id(0)] = sum;
  });
  float total = 0;
  for (size_t l = 0; l < W; ++l) total += partial[l];
  out[row] = total;
} END

#ifdef ND_RANGE
ND_RANGE(spmv, 1, const int *starts, const int *columns, const float *values, const float *x, float *out) {
  local_accessor<float> partial(W, h);
  h.parallel_for<spmv_nd>(items, [=](nd_item<1> it) {
    size_t row = it.get_group(0), l = it.get_local_id(0);
    float sum = 0;
    for (int i = starts[row] + l, end = starts[row + 1]; i < end; i += W) sum += values[i] * x[columns[i]];
    partial[l] = sum;
    it.barrier(local_fence);
    if (l != 0) return;
    float total = 0;
    for (size_t k = 0; k < W; ++k) total += partial[k];
    out[row] = total;
  });
}
#endif
