// Makes the columns of each group's 16 by 12 matrix of doubles orthonormal, by the modified Gram-Schmidt process.
#include "common.hpp"

constexpr int COORDINATES = 16, VECTORS = 12;

HIERARCHICAL(gramschmidt, 2, const double *in, double *out) {
  double pivot[COORDINATES], products[COORDINATES][VECTORS];
  private_memory<double, 2> own(g);
  size_t first = g.get_group_id(1) * COORDINATES * VECTORS;
  g.parallel_for_work_item([&](h_item<2> it) {
    own(it) = in[first + it.get_local_id(0) * VECTORS + it.get_local_id(1)];
  });
  for (size_t k = 0; k < VECTORS; ++k) {
    g.parallel_for_work_item([&](h_item<2> it) {
      if (it.get_local_id(1) == k) pivot[it.get_local_id(0)] = own(it);
    });
    g.parallel_for_work_item([&](h_item<2> it) {
      size_t i = it.get_local_id(0), j = it.get_local_id(1);
      products[i][j] = pivot[i] * own(it);
    });
    for (size_t active = COORDINATES / 2; active > 0; active /= 2)
      g.parallel_for_work_item([&](h_item<2> it) {
        size_t i = it.get_local_id(0), j = it.get_local_id(1);
        if (i < active) products[i][j] += products[i + active][j];
      });
    g.parallel_for_work_item([&](h_item<2> it) {
      size_t i = it.get_local_id(0), j = it.get_local_id(1);
      if (j == k) own(it) /= sycl::sqrt(products[0][k]);
      if (j > k) own(it) -= pivot[i] * products[0][j] / products[0][k];
    });
  }
  g.parallel_for_work_item([&](h_item<2> it) {
    out[first + it.get_local_id(0) * VECTORS + it.get_local_id(1)] = own(it);
  });
} END

#ifdef ND_RANGE
ND_RANGE(gramschmidt, 2, const double *in, double *out) {
  local_accessor<double> pivots(COORDINATES, h);
  local_accessor<double, 2> products({COORDINATES, VECTORS}, h);
  h.parallel_for<gramschmidt_nd>(items, [=](nd_item<2> it) {
    int i = it.get_local_id(0), j = it.get_local_id(1);
    size_t place = (it.get_group(1) * COORDINATES + i) * VECTORS + j;
    double own = in[place];
    for (int k = 0; k < VECTORS; ++k) {
      if (j == k) pivots[i] = own;
      it.barrier(local_fence);
      double pivot = pivots[i];
      products[i][j] = pivot * own;
      for (int active = COORDINATES / 2; active > 0; active /= 2) {
        it.barrier(local_fence);
        if (i < active) products[i][j] += products[i + active][j];
      }
      it.barrier(local_fence);
      if (j == k) own /= sycl::sqrt(products[0][k]);
      if (j > k) own -= pivot * products[0][j] / products[0][k];
    }
    out[place] = own;
  });
}
#endif
