// Each group transforms 243 complex doubles, by radix-3 butterflies in Stockham's order, between two buffers.
#include "common.hpp"

constexpr int TRIPLES = 81, TONES = 3 * TRIPLES;
constexpr double SINE_OF_THIRD = 0.8660254037844386;  // of a turn

struct alignas(16) Phasor { double re, im; };

inline Phasor turned(Phasor z, Phasor by) { return {z.re * by.re - z.im * by.im, z.re * by.im + z.im * by.re}; }

inline void butterfly_of_three(const Phasor *from, Phasor *to, const double *twiddles, int l, int span) {
  const Phasor *roots = reinterpret_cast<const Phasor *>(twiddles);
  int k = l % span, turn = k * (TRIPLES / span), low = 3 * (l - k) + k;
  Phasor a = from[l], b = turned(from[l + TRIPLES], roots[turn]), c = turned(from[l + 2 * TRIPLES], roots[2 * turn]);
  Phasor sum = {b.re + c.re, b.im + c.im}, middle = {a.re - 0.5 * sum.re, a.im - 0.5 * sum.im};
  Phasor across = {SINE_OF_THIRD * (b.im - c.im), SINE_OF_THIRD * (c.re - b.re)};
  to[low] = {a.re + sum.re, a.im + sum.im};
  to[low + span] = {middle.re + across.re, middle.im + across.im};
  to[low + 2 * span] = {middle.re - across.re, middle.im - across.im};
}

HIERARCHICAL(stockham, 1, const double *in, const double *twiddles, double *out) {
  Phasor buffers[2][TONES];
  const Phasor *signal = reinterpret_cast<const Phasor *>(in) + g.get_group_id(0) * TONES;
  Phasor *spectrum = reinterpret_cast<Phasor *>(out) + g.get_group_id(0) * TONES;
  g.parallel_for_work_item([&](h_item<1> it) {
    for (int i = it.get_local_id(0); i < TONES; i += TRIPLES) buffers[0][i] = signal[i];
  });
  int now = 0;
  for (int span = 1; span < TONES; span *= 3, now = 1 - now)
    g.parallel_for_work_item([&](h_item<1> it) {
      butterfly_of_three(buffers[now], buffers[1 - now], twiddles, it.get_local_id(0), span);
    });
  g.parallel_for_work_item([&](h_item<1> it) {
    for (int i = it.get_local_id(0); i < TONES; i += TRIPLES) spectrum[i] = buffers[now][i];
  });
} END

#ifdef ND_RANGE
ND_RANGE(stockham, 1, const double *in, const double *twiddles, double *out) {
  local_accessor<Phasor, 2> buffers({2, TONES}, h);
  h.parallel_for<stockham_nd>(items, [=](nd_item<1> it) {
    const Phasor *signal = reinterpret_cast<const Phasor *>(in) + it.get_group(0) * TONES;
    Phasor *spectrum = reinterpret_cast<Phasor *>(out) + it.get_group(0) * TONES;
    int l = it.get_local_id(0), now = 0;
    for (int k = 0; k < TONES; k += TRIPLES) buffers[0][k + l] = signal[k + l];
#pragma unroll
    for (int span = 1; span < TONES; span *= 3, now = 1 - now) {
      butterfly_of_three(&buffers[now][0], &buffers[1 - now][0], twiddles, l, span);
      it.barrier(local_fence);
    }
    for (int k = 0; k < TONES; k += TRIPLES) spectrum[k + l] = buffers[now][k + l];
  });
}
#endif
