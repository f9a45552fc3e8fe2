// Each group sorts a segment of up to 96 keys: a key's place is the number of keys that precede it. Lengths differ.
#include "common.hpp"

constexpr int LONGEST_SEGMENT = 96;

template <class Array> int rank_among(const Array &keys, int length, int l) {
  float key = keys[l];
  int place = 0;
  for (int j = 0; j < length; ++j) place += keys[j] < key || (keys[j] == key && j < l);
  return place;
}

HIERARCHICAL(ranksort, 1, const int *starts, const float *in, float *out) {
  float keys[LONGEST_SEGMENT];
  int first = starts[g.get_group_id(0)], length = starts[g.get_group_id(0) + 1] - first;
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    if (l < length) keys[l] = in[first + l];
  });
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    if (l < length) out[first + rank_among(keys, length, l)] = keys[l];
  });
} END

#ifdef ND_RANGE
ND_RANGE(ranksort, 1, const int *starts, const float *in, float *out) {
  local_accessor<float> keys(LONGEST_SEGMENT, h);
  h.parallel_for<ranksort_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0), first = starts[it.get_group(0)], length = starts[it.get_group(0) + 1] - first;
    if (l < length) keys[l] = in[first + l];
    it.barrier(local_fence);
    if (l < length) out[first + rank_among(keys, length, l)] = keys[l];
  });
}
#endif
