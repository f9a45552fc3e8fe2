// The Walsh-Hadamard transform of each group's 4 L samples, by radix-4 butterflies.
#include "common.hpp"

constexpr int SAMPLES = 4 * L;

template <class Array> void hadamard_four(Array &samples, int l, int stride) {
  int k = l & (stride - 1), i = 4 * (l - k) + k;
  float a = samples[i], b = samples[i + stride], c = samples[i + 2 * stride], d = samples[i + 3 * stride];
  samples[i] = (a + b) + (c + d);
  samples[i + stride] = (a - b) + (c - d);
  samples[i + 2 * stride] = (a + b) - (c + d);
  samples[i + 3 * stride] = (a - b) - (c - d);
}

HIERARCHICAL(walsh, 1, const float *in, float *out) {
  float samples[SAMPLES];
  size_t first = g.get_group_id(0) * SAMPLES;
  g.parallel_for_work_item(range<1>(SAMPLES), [&](h_item<1> it) {
    size_t i = it.get_logical_local_id(0);
    samples[i] = in[first + i];
  });
  for (int stride = SAMPLES / 4; stride > 0; stride /= 4)
    g.parallel_for_work_item([&](h_item<1> it) { hadamard_four(samples, it.get_local_id(0), stride); });
  g.parallel_for_work_item(range<1>(SAMPLES), [&](h_item<1> it) {
    size_t i = it.get_logical_local_id(0);
    out[first + i] = samples[i];
  });
} END

#ifdef ND_RANGE
ND_RANGE(walsh, 1, const float *in, float *out) {
  local_accessor<float> samples(SAMPLES, h);
  h.parallel_for<walsh_nd>(items, [=](nd_item<1> it) {
    size_t l = it.get_local_id(0), first = it.get_group(0) * SAMPLES;
    for (size_t k = 0; k < SAMPLES; k += L) samples[k + l] = in[first + k + l];
    for (int stride = SAMPLES / 4; stride > 0; stride /= 4) {
      hadamard_four(samples, l, stride);
      it.barrier(local_fence);
    }
    for (size_t k = 0; k < SAMPLES; k += L) out[first + k + l] = samples[k + l];
  });
}
#endif
