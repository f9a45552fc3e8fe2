// Each group sorts 64 keys by odd-even transposition.
#include "common.hpp"

constexpr int KEYS = 64;

template <class Array> void order_neighbours(Array &keys, int i) {
  if (i + 1 >= KEYS) return;
  float a = keys[i], b = keys[i + 1];
  if (a > b) keys[i] = b, keys[i + 1] = a;
}

HIERARCHICAL(oddeven, 1, const float *in, float *out) {
  float keys[KEYS];
  size_t first = g.get_group_id(0) * KEYS;
  g.parallel_for_work_item(range<1>(KEYS), [&](h_item<1> it) {
    keys[it.get_logical_local_id(0)] = in[first + it.get_logical_local_id(0)];
  });
  for (int phase = 0; phase < KEYS; ++phase)
    g.parallel_for_work_item([&](h_item<1> it) { order_neighbours(keys, 2 * it.get_local_id(0) + phase % 2); });
  g.parallel_for_work_item(range<1>(KEYS), [&](h_item<1> it) {
    out[first + it.get_logical_local_id(0)] = keys[it.get_logical_local_id(0)];
  });
} END

#ifdef ND_RANGE
ND_RANGE(oddeven, 1, const float *in, float *out) {
  local_accessor<float> keys(KEYS, h);
  h.parallel_for<oddeven_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    size_t i = it.get_group(0) * KEYS + l;
    keys[l] = in[i], keys[l + KEYS / 2] = in[i + KEYS / 2];
    for (int phase = 0; phase < KEYS; ++phase) {
      it.barrier(local_fence);
      order_neighbours(keys, 2 * l + phase % 2);
    }
    it.barrier(local_fence);
    out[i] = keys[l], out[i + KEYS / 2] = keys[l + KEYS / 2];
  });
}
#endif
