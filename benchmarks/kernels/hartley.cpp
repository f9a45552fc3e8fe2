// The fast Hartley transform of each group's 1024 reals, with one butterfly for each item.
#include "common.hpp"

constexpr int REAL_BITS = 10, REALS = 1 << REAL_BITS, WINGS = REALS / 2;

inline int mirrored_bits(int i) {
  int mirrored = 0;
  for (int bit = 0; bit < REAL_BITS; ++bit) mirrored = mirrored << 1 | (i >> bit & 1);
  return mirrored;
}

// Item l's part in joining pairs of transforms of 2^stage points.
inline void join_halves(const float *from, float *to, const float *cosines, const float *sines, int stage, int l) {
  int span = 1 << stage, k = l & (span - 1), even = 2 * (l - k), odd = even + span;
  int angle = k << (REAL_BITS - 1 - stage);
  float turn = from[odd + k] * cosines[angle] + from[odd + (-k & (span - 1))] * sines[angle], base = from[even + k];
  to[even + k] = base + turn, to[odd + k] = base - turn;
}

HIERARCHICAL(hartley, 1, const float *in, const float *cosines, const float *sines, float *out) {
  float data[2][REALS];
  size_t first = g.get_group_id(0) * REALS;
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0), place = mirrored_bits(l);
    data[0][place] = in[first + l], data[0][place + 1] = in[first + l + WINGS];
  });
  for (int stage = 0; stage < REAL_BITS; ++stage)
    g.parallel_for_work_item([&](h_item<1> it) {
      join_halves(data[stage % 2], data[1 - stage % 2], cosines, sines, stage, it.get_local_id(0));
    });
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    out[first + l] = data[REAL_BITS % 2][l], out[first + l + WINGS] = data[REAL_BITS % 2][l + WINGS];
  });
} END

#ifdef ND_RANGE
ND_RANGE(hartley, 1, const float *in, const float *cosines, const float *sines, float *out) {
  local_accessor<float, 2> data({2, REALS}, h);
  h.parallel_for<hartley_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0), place = mirrored_bits(l);
    size_t first = it.get_group(0) * REALS;
    data[0][place] = in[first + l], data[0][place + 1] = in[first + l + WINGS];
    for (int stage = 0; stage < REAL_BITS; ++stage) {
      it.barrier(local_fence);
      join_halves(&data[stage % 2][0], &data[1 - stage % 2][0], cosines, sines, stage, l);
    }
    it.barrier(local_fence);
    out[first + l] = data[REAL_BITS % 2][l], out[first + l + WINGS] = data[REAL_BITS % 2][l + WINGS];
  });
}
#endif
