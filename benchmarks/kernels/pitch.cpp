// The period of each frame of 16-bit sound: the one of 128 lags with the least sum of absolute differences.
#include "common.hpp"

constexpr int PERIODS = 128, SHORTEST_PERIOD = 32, HEARD = 160, EARSHOT = HEARD + SHORTEST_PERIOD + PERIODS;

// The sum is above the lag's number, so that the least of these tells both.
inline unsigned lag_score(const short *sound, int lag) {
  unsigned sum = 0;
  for (int i = 0; i < HEARD; ++i) sum += sycl::abs(sound[i] - sound[i + SHORTEST_PERIOD + lag]);
  return sum * PERIODS + lag;
}

HIERARCHICAL(pitch, 1, const short *in, short *out) {
  short sound[EARSHOT];
  unsigned scores[PERIODS];
  size_t frame = g.get_group_id(0);
  g.parallel_for_work_item(range<1>(EARSHOT), [&](h_item<1> it) {
    int i = it.get_logical_local_id(0);
    sound[i] = in[frame * HEARD + i];
  });
  g.parallel_for_work_item([&](h_item<1> it) { scores[it.get_local_id(0)] = lag_score(sound, it.get_local_id(0)); });
  for (int active = PERIODS / 2; active > 0; active /= 2)
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      if (l < active) scores[l] = sycl::min(scores[l], scores[l + active]);
    });
  out[frame] = SHORTEST_PERIOD + scores[0] % PERIODS;
} END

#ifdef ND_RANGE
ND_RANGE(pitch, 1, const short *in, short *out) {
  local_accessor<short> sound(EARSHOT, h);
  local_accessor<unsigned> scores(PERIODS, h);
  h.parallel_for<pitch_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    size_t frame = it.get_group(0);
    for (int i = l; i < EARSHOT; i += PERIODS) sound[i] = in[frame * HEARD + i];
    it.barrier(local_fence);
    unsigned best = scores[l] = lag_score(&sound[0], l);
    for (int active = PERIODS / 2; active > 0; active /= 2) {
      it.barrier(local_fence);
      if (l < active) scores[l] = best = sycl::min(best, scores[l + active]);
    }
    if (l == 0) out[frame] = SHORTEST_PERIOD + best % PERIODS;
  });
}
#endif
