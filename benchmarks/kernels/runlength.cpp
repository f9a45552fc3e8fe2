// Each group expands 192 runs of bytes: it sums their lengths, and each byte finds its run by a binary search.
#include "common.hpp"

constexpr int RUNS = 192;

// The first run that ends after byte `at`. Runs may be empty.
template <class Array> int run_holding(const Array &ends, int at) {
  int low = 0, high = RUNS - 1;
  while (low < high) {
    int middle = (low + high) / 2;
    if (ends[middle] > at) high = middle;
    else low = middle + 1;
  }
  return low;
}

HIERARCHICAL(runlength, 1, const unsigned char *lengths, const unsigned char *values, const int *starts,
             unsigned char *out) {
  int ends[2][RUNS], now = 0;
  unsigned char bytes[RUNS];
  g.parallel_for_work_item([&](h_item<1> it) {
    ends[0][it.get_local_id(0)] = lengths[it.get_global_id(0)];
    bytes[it.get_local_id(0)] = values[it.get_global_id(0)];
  });
  for (int distance = 1; distance < RUNS; distance *= 2, now = 1 - now)
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      ends[1 - now][l] = ends[now][l] + (l >= distance ? ends[now][l - distance] : 0);
    });
  unsigned char *expanded = out + starts[g.get_group_id(0)];
  g.parallel_for_work_item(range<1>(ends[now][RUNS - 1]), [&](h_item<1> it) {
    int at = it.get_logical_local_id(0);
    expanded[at] = bytes[run_holding(ends[now], at)];
  });
} END

#ifdef ND_RANGE
ND_RANGE(runlength, 1, const unsigned char *lengths, const unsigned char *values, const int *starts,
         unsigned char *out) {
  local_accessor<int, 2> ends({2, RUNS}, h);
  local_accessor<unsigned char> bytes(RUNS, h);
  h.parallel_for<runlength_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0), end = lengths[it.get_global_id(0)], now = 0;
    ends[0][l] = end, bytes[l] = values[it.get_global_id(0)];
    it.barrier(local_fence);
    for (int distance = 1; distance < RUNS; distance *= 2, now = 1 - now) {
      if (l >= distance) end += ends[now][l - distance];
      ends[1 - now][l] = end;
      it.barrier(local_fence);
    }
    unsigned char *expanded = out + starts[it.get_group(0)];
    for (int at = l, total = ends[now][RUNS - 1]; at < total; at += RUNS)
      expanded[at] = bytes[run_holding(&ends[now][0], at)];
  });
}
#endif
