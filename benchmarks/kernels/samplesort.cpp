// Each group sorts 1024 keys by sample sort: 128 samples give 64 classes, and a key is ranked within its class.
#include "common.hpp"

constexpr int SAMPLERS = 128, SAMPLED_EACH = 8, SAMPLED = SAMPLERS * SAMPLED_EACH, CLASSES = SAMPLERS / 2;

using ClassSize = atomic_ref<int, memory_order::relaxed, memory_scope::work_group, access::address_space::local_space>;

// The place of keys[own] if the keys from `start` to `end` were sorted, the first of equals first.
inline int place_within(const int *keys, int start, int end, int own) {
  int key = keys[own], place = start;
  for (int i = start; i < end; ++i) place += (keys[i] < key) | ((keys[i] == key) & (i < own));
  return place;
}

inline int class_of(const int *splitters, int key) {
  int found = 0;
  for (int leap = CLASSES / 2; leap > 0; leap /= 2) found += splitters[found + leap] <= key ? leap : 0;
  return found;
}

HIERARCHICAL(samplesort, 1, const int *in, int *out) {
  int keys[SAMPLED], classes[SAMPLED], arrivals[SAMPLED], classed[SAMPLED];
  int splitters[CLASSES], sizes[CLASSES], starts[CLASSES + 1];
  size_t first = g.get_group_id(0) * SAMPLED;
  g.parallel_for_work_item(range<1>(SAMPLED), [&](h_item<1> it) {
    int i = it.get_logical_local_id(0);
    keys[i] = in[first + i];
  });
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0), place = place_within(keys, 0, SAMPLERS, l);
    if (place % 2 == 0) splitters[place / 2] = keys[l];
    if (l < CLASSES) sizes[l] = 0;
  });
  g.parallel_for_work_item(range<1>(SAMPLED), [&](h_item<1> it) {
    int i = it.get_logical_local_id(0);
    classes[i] = class_of(splitters, keys[i]);
    arrivals[i] = ClassSize(sizes[classes[i]])++;
  });
  starts[0] = 0;
  for (int c = 0; c < CLASSES; ++c) starts[c + 1] = starts[c] + sizes[c];
  g.parallel_for_work_item(range<1>(SAMPLED), [&](h_item<1> it) {
    int i = it.get_logical_local_id(0);
    classed[starts[classes[i]] + arrivals[i]] = keys[i];
  });
  g.parallel_for_work_item(range<1>(SAMPLED), [&](h_item<1> it) {
    int i = it.get_logical_local_id(0), start = starts[classes[i]], end = starts[classes[i] + 1];
    out[first + place_within(classed, start, end, start + arrivals[i])] = keys[i];
  });
} END

#ifdef ND_RANGE
ND_RANGE(samplesort, 1, const int *in, int *out) {
  local_accessor<int> classed(SAMPLED, h), splitters(CLASSES, h), sizes(CLASSES, h), starts(CLASSES + 1, h);
  h.parallel_for<samplesort_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    size_t first = it.get_group(0) * SAMPLED;
    int keys[SAMPLED_EACH], classes[SAMPLED_EACH], arrivals[SAMPLED_EACH];
    for (int k = 0; k < SAMPLED_EACH; ++k) keys[k] = in[first + k * SAMPLERS + l];
    classed[l] = keys[0];
    if (l < CLASSES) sizes[l] = 0;
    it.barrier(local_fence);
    int place = place_within(&classed[0], 0, SAMPLERS, l);
    if (place % 2 == 0) splitters[place / 2] = keys[0];
    it.barrier(local_fence);
    for (int k = 0; k < SAMPLED_EACH; ++k) {
      classes[k] = class_of(&splitters[0], keys[k]);
      arrivals[k] = ClassSize(sizes[classes[k]])++;
    }
    it.barrier(local_fence);
    if (l == 0) {
      int total = starts[0] = 0;
      for (int c = 0; c < CLASSES; ++c) starts[c + 1] = total += sizes[c];
    }
    it.barrier(local_fence);
    for (int k = 0; k < SAMPLED_EACH; ++k) classed[starts[classes[k]] + arrivals[k]] = keys[k];
    it.barrier(local_fence);
    for (int k = 0; k < SAMPLED_EACH; ++k) {
      int start = starts[classes[k]], end = starts[classes[k] + 1];
      out[first + place_within(&classed[0], start, end, start + arrivals[k])] = keys[k];
    }
  });
}
#endif
