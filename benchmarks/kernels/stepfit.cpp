// Bellman's segmentation: the most energy that a fit by five flat steps explains, in each prefix of 128 readings.
#include "common.hpp"

constexpr int READINGS = 128, FLAT_STEPS = 5;

// With one more step than `gains` has. Both arrays are by a prefix's last reading.
inline float best_gain(const float *gains, const float *totals, int last) {
  float best = gains[last], total = totals[last];
  for (int before = 0; before < last; ++before) {
    float sum = total - totals[before];
    best = sycl::max(best, gains[before] + sum * sum / (last - before));
  }
  return best;
}

HIERARCHICAL(stepfit, 1, const float *in, float *out) {
  float totals[READINGS], gains[2][READINGS];
  g.parallel_for_work_item([&](h_item<1> it) { totals[it.get_local_id(0)] = in[it.get_global_id(0)]; });
  for (int i = 1; i < READINGS; ++i) totals[i] += totals[i - 1];
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    gains[1][l] = totals[l] * totals[l] / (l + 1);
  });
  for (int steps = 2; steps <= FLAT_STEPS; ++steps)
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      gains[steps % 2][l] = best_gain(gains[1 - steps % 2], totals, l);
    });
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = gains[FLAT_STEPS % 2][it.get_local_id(0)]; });
} END

#ifdef ND_RANGE
ND_RANGE(stepfit, 1, const float *in, float *out) {
  local_accessor<float> totals(READINGS, h);
  local_accessor<float, 2> gains({2, READINGS}, h);
  h.parallel_for<stepfit_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    totals[l] = in[it.get_global_id(0)];
    it.barrier(local_fence);
    if (l == 0) {
      float total = 0;
      for (int i = 0; i < READINGS; ++i) totals[i] = total += totals[i];
    }
    it.barrier(local_fence);
    float gain = totals[l] * totals[l] / (l + 1);
    for (int steps = 1; steps < FLAT_STEPS; ++steps) {
      gains[steps % 2][l] = gain;
      it.barrier(local_fence);
      gain = best_gain(&gains[steps % 2][0], &totals[0], l);
    }
    out[it.get_global_id(0)] = gain;
  });
}
#endif
