// The Fourier transform of each 16 by 16 complex tile, along rows and then columns. The group is 16 by 8.
#include "common.hpp"

constexpr int FOURIER_SIDE = 16, FOURIER_HALF = FOURIER_SIDE / 2, FOURIER_PITCH = FOURIER_SIDE + 1;

inline int nibble_reversed(int i) { return (i & 1) << 3 | (i & 2) << 1 | (i & 4) >> 1 | i >> 3; }

// Butterfly k of a line whose elements are `stride` apart.
inline void line_butterfly(float *re, float *im, int stride, const float *twiddles, int span, int k) {
  int j = k & (span - 1), a = (2 * k - j) * stride, b = a + span * stride, turn = j * (FOURIER_HALF / span);
  float c = twiddles[2 * turn], s = twiddles[2 * turn + 1];
  float u = re[b] * c - im[b] * s, v = re[b] * s + im[b] * c, p = re[a], q = im[a];
  re[a] = p + u, im[a] = q + v, re[b] = p - u, im[b] = q - v;
}

HIERARCHICAL(fft2d, 2, const float *in, const float *twiddles, float *out) {
  float re[FOURIER_SIDE * FOURIER_PITCH], im[FOURIER_SIDE * FOURIER_PITCH];
  size_t first = g.get_group_id(0) * FOURIER_SIDE * FOURIER_SIDE;
  g.parallel_for_work_item(range<2>(FOURIER_SIDE, FOURIER_SIDE), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    int to = nibble_reversed(y) * FOURIER_PITCH + nibble_reversed(x);
    size_t at = 2 * (first + y * FOURIER_SIDE + x);
    re[to] = in[at], im[to] = in[at + 1];
  });
  for (int span = 1; span < FOURIER_SIDE; span *= 2)
    g.parallel_for_work_item([&](h_item<2> it) {
      int start = it.get_local_id(0) * FOURIER_PITCH;
      line_butterfly(re + start, im + start, 1, twiddles, span, it.get_local_id(1));
    });
  for (int span = 1; span < FOURIER_SIDE; span *= 2)
    g.parallel_for_work_item([&](h_item<2> it) {
      int start = it.get_local_id(0);
      line_butterfly(re + start, im + start, FOURIER_PITCH, twiddles, span, it.get_local_id(1));
    });
  g.parallel_for_work_item(range<2>(FOURIER_SIDE, FOURIER_SIDE), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    size_t at = 2 * (first + y * FOURIER_SIDE + x);
    out[at] = re[y * FOURIER_PITCH + x], out[at + 1] = im[y * FOURIER_PITCH + x];
  });
} END

#ifdef ND_RANGE
ND_RANGE(fft2d, 2, const float *in, const float *twiddles, float *out) {
  local_accessor<float> re(FOURIER_SIDE * FOURIER_PITCH, h), im(FOURIER_SIDE * FOURIER_PITCH, h);
  h.parallel_for<fft2d_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), k = it.get_local_id(1);
    size_t row = it.get_global_id(0) * FOURIER_SIDE;
    for (int side = 0; side < 2; ++side) {
      int x = k + side * FOURIER_HALF, to = nibble_reversed(y) * FOURIER_PITCH + nibble_reversed(x);
      re[to] = in[2 * (row + x)], im[to] = in[2 * (row + x) + 1];
    }
    for (int span = 1; span < FOURIER_SIDE; span *= 2) {
      it.barrier(local_fence);
      line_butterfly(&re[y * FOURIER_PITCH], &im[y * FOURIER_PITCH], 1, twiddles, span, k);
    }
    for (int span = 1; span < FOURIER_SIDE; span *= 2) {
      it.barrier(local_fence);
      line_butterfly(&re[y], &im[y], FOURIER_PITCH, twiddles, span, k);
    }
    it.barrier(local_fence);
    for (int side = 0; side < 2; ++side) {
      int x = k + side * FOURIER_HALF;
      out[2 * (row + x)] = re[y * FOURIER_PITCH + x], out[2 * (row + x) + 1] = im[y * FOURIER_PITCH + x];
    }
  });
}
#endif
