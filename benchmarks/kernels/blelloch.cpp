// The exclusive prefix sums of each 2 L doubles, up a tree and down again. The last group is partly empty.
#include "common.hpp"

template <class Array> void sweep_up(Array &sums, size_t l, size_t stride) {
  size_t right = stride * (2 * l + 2) - 1;
  sums[right] += sums[right - stride];
}

template <class Array> void sweep_down(Array &sums, size_t l, size_t stride) {
  size_t right = stride * (2 * l + 2) - 1;
  double left = sums[right - stride];
  sums[right - stride] = sums[right];
  sums[right] += left;
}

HIERARCHICAL(blelloch, 1, const double *in, size_t n, double *out) {
  double sums[2 * L];
  size_t first = g.get_group_id(0) * 2 * L;
  g.parallel_for_work_item(range<1>(2 * L), [&](h_item<1> it) {
    size_t i = it.get_logical_local_id(0);
    sums[i] = first + i < n ? in[first + i] : 0;
  });
  for (size_t stride = 1; stride < L; stride *= 2)
    g.parallel_for_work_item(range<1>(L / stride), [&](h_item<1> it) { sweep_up(sums, it.get_logical_local_id(0), stride); });
  sums[2 * L - 1] = 0;
  for (size_t stride = L; stride > 0; stride /= 2)
    g.parallel_for_work_item(range<1>(L / stride), [&](h_item<1> it) { sweep_down(sums, it.get_logical_local_id(0), stride); });
  g.parallel_for_work_item(range<1>(2 * L), [&](h_item<1> it) {
    size_t i = it.get_logical_local_id(0);
    if (first + i < n) out[first + i] = sums[i];
  });
} END

#ifdef ND_RANGE
ND_RANGE(blelloch, 1, const double *in, size_t n, double *out) {
  local_accessor<double> sums(2 * L, h);
  h.parallel_for<blelloch_nd>(items, [=](nd_item<1> it) {
    size_t l = it.get_local_id(0), first = it.get_group(0) * 2 * L;
    for (size_t i = l; i < 2 * L; i += L) sums[i] = first + i < n ? in[first + i] : 0;
    for (size_t stride = 1, active = L; stride < L; stride *= 2, active /= 2) {
      it.barrier(local_fence);
      if (l < active) sweep_up(sums, l, stride);
    }
    it.barrier(local_fence);
    if (l == 0) sums[2 * L - 1] = 0;
    for (size_t stride = L, active = 1; stride > 0; stride /= 2, active *= 2) {
      if (l < active) sweep_down(sums, l, stride);
      it.barrier(local_fence);
    }
    for (size_t i = l; i < 2 * L; i += L)
      if (first + i < n) out[first + i] = sums[i];
  });
}
#endif
