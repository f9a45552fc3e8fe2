// The Haar wavelet transform of each group's 2 L samples: each level halves the averages of the one before.
#include "common.hpp"

HIERARCHICAL(haar, 1, const float *in, float *out) {
  float means[2 * L];
  private_memory<float> mean(g);
  size_t first = g.get_group_id(0) * 2 * L;
  g.parallel_for_work_item(range<1>(2 * L), [&](h_item<1> it) {
    means[it.get_logical_local_id(0)] = in[first + it.get_logical_local_id(0)];
  });
  for (size_t count = L; count > 0; count /= 2) {
    g.parallel_for_work_item(range<1>(count), [&](h_item<1> it) {
      size_t l = it.get_logical_local_id(0);
      mean(it) = (means[2 * l] + means[2 * l + 1]) / 2;
      out[first + count + l] = (means[2 * l] - means[2 * l + 1]) / 2;
    });
    g.parallel_for_work_item(range<1>(count), [&](h_item<1> it) { means[it.get_logical_local_id(0)] = mean(it); });
  }
  out[first] = means[0];
} END

#ifdef ND_RANGE
ND_RANGE(haar, 1, const float *in, float *out) {
  local_accessor<float> means(2 * L, h);
  h.parallel_for<haar_nd>(items, [=](nd_item<1> it) {
    size_t l = it.get_local_id(0), first = it.get_group(0) * 2 * L;
    means[l] = in[first + l], means[l + L] = in[first + l + L];
    float mean = 0;
    for (size_t count = L; count > 0; count /= 2) {
      it.barrier(local_fence);
      if (l < count) {
        mean = (means[2 * l] + means[2 * l + 1]) / 2;
        out[first + count + l] = (means[2 * l] - means[2 * l + 1]) / 2;
      }
      it.barrier(local_fence);
      if (l < count) means[l] = mean;
    }
    if (l == 0) out[first] = mean;
  });
}
#endif
