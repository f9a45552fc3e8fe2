// The key of a given rank in each row, by quickselect: the group partitions the candidates until the pivot is that key.
#include "common.hpp"

constexpr int SELECTORS = 128, CANDIDATES = 1024;  // `width` is at most CANDIDATES

using tally = atomic_ref<int, memory_order::relaxed, memory_scope::work_group, access::address_space::local_space>;

// Smaller keys fill `sides` from the front and larger ones from the back. Keys that equal the pivot are dropped.
inline void take_side(float key, float pivot, float *sides, int &smaller, int &larger) {
  if (key < pivot) sides[tally(smaller)++] = key;
  if (key > pivot) sides[CANDIDATES - 1 - tally(larger)++] = key;
}

HIERARCHICAL(quickselect, 1, const float *in, size_t width, size_t rank, float *out) {
  float keys[2][CANDIDATES];
  const float *row = in + g.get_group_id(0) * width;
  g.parallel_for_work_item(range<1>(width), [&](h_item<1> it) {
    keys[0][it.get_logical_local_id(0)] = row[it.get_logical_local_id(0)];
  });
  int first = 0, count = width, wanted = rank;
  float pivot;
  for (int now = 0;; now = 1 - now) {
    int smaller = 0, larger = 0;
    pivot = keys[now][first + count / 2];
    g.parallel_for_work_item(range<1>(count), [&](h_item<1> it) {
      take_side(keys[now][first + it.get_logical_local_id(0)], pivot, keys[1 - now], smaller, larger);
    });
    if (wanted < smaller) first = 0, count = smaller;
    else if (wanted >= count - larger) wanted -= count - larger, first = CANDIDATES - larger, count = larger;
    else break;
  }
  out[g.get_group_id(0)] = pivot;
} END

#ifdef ND_RANGE
ND_RANGE(quickselect, 1, const float *in, size_t width, size_t rank, float *out) {
  local_accessor<float, 2> keys({2, CANDIDATES}, h);
  local_accessor<int, 2> tallies({2, 2}, h);  // a round uses one pair and clears the other
  h.parallel_for<quickselect_nd>(items, [=](nd_item<1> it) {
    const float *row = in + it.get_group(0) * width;
    int l = it.get_local_id(0), first = 0, count = width, wanted = rank;
    for (int i = l; i < count; i += SELECTORS) keys[0][i] = row[i];
    if (l < 2) tallies[0][l] = 0;
    float pivot;
    for (int now = 0;; now = 1 - now) {
      it.barrier(local_fence);
      pivot = keys[now][first + count / 2];
      if (l < 2) tallies[1 - now][l] = 0;
      for (int i = l; i < count; i += SELECTORS)
        take_side(keys[now][first + i], pivot, &keys[1 - now][0], tallies[now][0], tallies[now][1]);
      it.barrier(local_fence);
      int smaller = tallies[now][0], larger = tallies[now][1];
      if (wanted < smaller) first = 0, count = smaller;
      else if (wanted >= count - larger) wanted -= count - larger, first = CANDIDATES - larger, count = larger;
      else break;
    }
    if (l == 0) out[it.get_group(0)] = pivot;
  });
}
#endif
