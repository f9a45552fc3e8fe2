// Each group sorts L keys by merging: a key finds its place by a binary search of the neighbouring run.
#include "common.hpp"

template <class Array> int merged_place(const Array &keys, int key, int l, int run) {
  int other = (l ^ run) & -run, below = 0;
  auto precedes = [&](int at) { return l & run ? keys[other + at] <= key : keys[other + at] < key; };
  for (int step = run / 2; step > 0; step /= 2) below += precedes(below + step - 1) ? step : 0;
  return (l & ~run) + below + precedes(below);
}

HIERARCHICAL(mergesort, 1, const int *in, int *out) {
  int keys[L];
  private_memory<int> key(g), place(g);
  g.parallel_for_work_item([&](h_item<1> it) { keys[it.get_local_id(0)] = in[it.get_global_id(0)]; });
  for (int run = 1; run < L; run *= 2) {
    g.parallel_for_work_item([&](h_item<1> it) {
      key(it) = keys[it.get_local_id(0)];
      place(it) = merged_place(keys, key(it), it.get_local_id(0), run);
    });
    g.parallel_for_work_item([&](h_item<1> it) { keys[place(it)] = key(it); });
  }
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = keys[it.get_local_id(0)]; });
} END

#ifdef ND_RANGE
ND_RANGE(mergesort, 1, const int *in, int *out) {
  local_accessor<int> keys(L, h);
  h.parallel_for<mergesort_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    keys[l] = in[it.get_global_id(0)];
    for (int run = 1; run < L; run *= 2) {
      it.barrier(local_fence);
      int key = keys[l], place = merged_place(keys, key, l, run);
      it.barrier(local_fence);
      keys[place] = key;
    }
    it.barrier(local_fence);
    out[it.get_global_id(0)] = keys[l];
  });
}
#endif
