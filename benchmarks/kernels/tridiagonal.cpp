// Each group solves 128 equations a x[i - 1] + x[i] + c x[i + 1] = d in doubles, by parallel cyclic reduction.
#include "common.hpp"

constexpr int UNKNOWNS = 128;
struct Equation { double a, c, d; };

template <class Array> Equation reduced(const Array &a, const Array &c, const Array &d, int i, int stride) {
  int low = sycl::max(i - stride, 0), high = sycl::min(i + stride, UNKNOWNS - 1);
  double scale = 1 / (1 - a[i] * c[low] - c[i] * a[high]);
  return {-a[i] * a[low] * scale, -c[i] * c[high] * scale, (d[i] - a[i] * d[low] - c[i] * d[high]) * scale};
}

HIERARCHICAL(tridiagonal, 1, const double *lower, const double *upper, const double *right, double *out) {
  double a[UNKNOWNS], c[UNKNOWNS], d[UNKNOWNS];
  private_memory<Equation> own(g);
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t i = it.get_global_id(0);
    own(it) = {lower[i], upper[i], right[i]};
  });
  for (int stride = 1; stride < UNKNOWNS; stride *= 2) {
    g.parallel_for_work_item([&](h_item<1> it) {
      size_t l = it.get_local_id(0);
      a[l] = own(it).a, c[l] = own(it).c, d[l] = own(it).d;
    });
    g.parallel_for_work_item([&](h_item<1> it) { own(it) = reduced(a, c, d, it.get_local_id(0), stride); });
  }
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = own(it).d; });
} END

#ifdef ND_RANGE
ND_RANGE(tridiagonal, 1, const double *lower, const double *upper, const double *right, double *out) {
  local_accessor<double> a(UNKNOWNS, h), c(UNKNOWNS, h), d(UNKNOWNS, h);
  h.parallel_for<tridiagonal_nd>(items, [=](nd_item<1> it) {
    size_t i = it.get_global_id(0), l = it.get_local_id(0);
    Equation own{lower[i], upper[i], right[i]};
    for (int stride = 1; stride < UNKNOWNS; stride *= 2) {
      a[l] = own.a, c[l] = own.c, d[l] = own.d;
      it.barrier(local_fence);
      own = reduced(a, c, d, l, stride);
      it.barrier(local_fence);
    }
    out[i] = own.d;
  });
}
#endif
