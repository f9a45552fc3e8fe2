// Each group transforms 256 complex numbers, by radix-2 butterflies. Real and imaginary parts alternate in memory.
#include "common.hpp"

constexpr int POINTS = 256;

inline int bit_reversed(int i) {
  int reversed = 0;
  for (int bit = 1; bit < POINTS; bit *= 2) reversed = 2 * reversed + (i & bit ? 1 : 0);
  return reversed;
}

template <class Array> void butterfly(Array &re, Array &im, const float *twiddles, int l, int span) {
  int k = l & (span - 1), low = 2 * l - k, high = low + span, turn = k * (POINTS / 2 / span);
  float c = twiddles[2 * turn], s = twiddles[2 * turn + 1];
  float x = c * re[high] - s * im[high], y = c * im[high] + s * re[high];
  re[high] = re[low] - x, im[high] = im[low] - y;
  re[low] += x, im[low] += y;
}

HIERARCHICAL(fft, 1, const float *in, const float *twiddles, float *out) {
  float re[POINTS], im[POINTS];
  size_t first = g.get_group_id(0) * 2 * POINTS;
  g.parallel_for_work_item(range<1>(POINTS), [&](h_item<1> it) {
    int i = it.get_logical_local_id(0);
    re[bit_reversed(i)] = in[first + 2 * i], im[bit_reversed(i)] = in[first + 2 * i + 1];
  });
  for (int span = 1; span < POINTS; span *= 2)
    g.parallel_for_work_item([&](h_item<1> it) { butterfly(re, im, twiddles, it.get_local_id(0), span); });
  g.parallel_for_work_item(range<1>(POINTS), [&](h_item<1> it) {
    int i = it.get_logical_local_id(0);
    out[first + 2 * i] = re[i], out[first + 2 * i + 1] = im[i];
  });
} END

#ifdef ND_RANGE
ND_RANGE(fft, 1, const float *in, const float *twiddles, float *out) {
  local_accessor<float> re(POINTS, h), im(POINTS, h);
  h.parallel_for<fft_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    size_t first = it.get_group(0) * 2 * POINTS;
    for (int i = l; i < POINTS; i += POINTS / 2)
      re[bit_reversed(i)] = in[first + 2 * i], im[bit_reversed(i)] = in[first + 2 * i + 1];
    for (int span = 1; span < POINTS; span *= 2) {
      it.barrier(local_fence);
      butterfly(re, im, twiddles, l, span);
    }
    it.barrier(local_fence);
    for (int i = l; i < POINTS; i += POINTS / 2) out[first + 2 * i] = re[i], out[first + 2 * i + 1] = im[i];
  });
}
#endif
