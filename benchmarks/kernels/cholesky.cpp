// The lower Cholesky factor of each group's 12 by 12 matrix of doubles, a column at a time.
#include "common.hpp"

constexpr size_t ORDER = 12;

HIERARCHICAL(cholesky, 2, const double *in, double *out) {
  double a[ORDER][ORDER];
  size_t first = g.get_group_id(1) * ORDER * ORDER;
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t i = it.get_local_id(0), j = it.get_local_id(1);
    a[i][j] = in[first + i * ORDER + j];
  });
  for (size_t k = 0; k < ORDER; ++k) {
    a[k][k] = sycl::sqrt(a[k][k]);
    g.parallel_for_work_item([&](h_item<2> it) {
      size_t i = it.get_local_id(0), j = it.get_local_id(1);
      if (j == k && i > k) a[i][k] /= a[k][k];
    });
    g.parallel_for_work_item([&](h_item<2> it) {
      size_t i = it.get_local_id(0), j = it.get_local_id(1);
      if (j > k && i >= j) a[i][j] -= a[i][k] * a[j][k];
    });
  }
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t i = it.get_local_id(0), j = it.get_local_id(1);
    out[first + i * ORDER + j] = i >= j ? a[i][j] : 0;
  });
} END

#ifdef ND_RANGE
ND_RANGE(cholesky, 2, const double *in, double *out) {
  local_accessor<double> pivot(1, h), column(ORDER, h);
  h.parallel_for<cholesky_nd>(items, [=](nd_item<2> it) {
    size_t i = it.get_local_id(0), j = it.get_local_id(1), at = (it.get_group(1) * ORDER + i) * ORDER + j;
    double own = in[at];
    for (size_t k = 0; k < ORDER; ++k) {
      if (j == k && i == k) pivot[0] = own = sycl::sqrt(own);
      it.barrier(local_fence);
      if (j == k && i > k) column[i] = own /= pivot[0];
      it.barrier(local_fence);
      if (j > k && i >= j) own -= column[i] * column[j];
    }
    out[at] = i >= j ? own : 0;
  });
}
#endif
