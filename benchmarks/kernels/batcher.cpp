// The order of each group's 256 scores, the first of equals first, by Batcher's odd-even merge network.
#include "common.hpp"

constexpr int WIRES = 256, COMPARATORS = WIRES / 2;

// Comparator l of the step that compares at a distance of `gap`, while runs of `run` scores are merged.
inline void compare_wires(float *scores, int *origins, int run, int gap, int l) {
  int a = 2 * l - (l & (gap - 1));
  if (gap < run) {
    if ((l & (run - 1)) < gap) return;
    a -= gap;
  }
  int b = a + gap, from_a = origins[a], from_b = origins[b];
  float first = scores[a], second = scores[b];
  if (first > second || (first == second && from_a > from_b))
    scores[a] = second, scores[b] = first, origins[a] = from_b, origins[b] = from_a;
}

HIERARCHICAL(batcher, 1, const float *in, int *out) {
  float scores[WIRES];
  int origins[WIRES];
  size_t first = g.get_group_id(0) * WIRES;
  g.parallel_for_work_item(range<1>(WIRES), [&](h_item<1> it) {
    int i = it.get_logical_local_id(0);
    scores[i] = in[first + i], origins[i] = i;
  });
  for (int run = 1; run < WIRES; run *= 2)
    for (int gap = run; gap > 0; gap /= 2)
      g.parallel_for_work_item([&](h_item<1> it) { compare_wires(scores, origins, run, gap, it.get_local_id(0)); });
  g.parallel_for_work_item(range<1>(WIRES), [&](h_item<1> it) {
    int i = it.get_logical_local_id(0);
    out[first + i] = origins[i];
  });
} END

#ifdef ND_RANGE
ND_RANGE(batcher, 1, const float *in, int *out) {
  local_accessor<float> scores(WIRES, h);
  local_accessor<int> origins(WIRES, h);
  h.parallel_for<batcher_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0), upper = l + COMPARATORS;
    size_t first = it.get_group(0) * WIRES;
    scores[l] = in[first + l], scores[upper] = in[first + upper], origins[l] = l, origins[upper] = upper;
    for (int run = 1; run < WIRES; run *= 2)
      for (int gap = run; gap > 0; gap /= 2) {
        it.barrier(local_fence);
        compare_wires(&scores[0], &origins[0], run, gap, l);
      }
    it.barrier(local_fence);
    out[first + l] = origins[l], out[first + upper] = origins[upper];
  });
}
#endif
