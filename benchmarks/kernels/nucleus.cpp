// Top-p selection: keeps the largest of a row's 1024 weights that reach a given mass. The cut is found bit by bit.
#include "common.hpp"

constexpr int WEIGHERS = 256, WEIGHED = 4, TOP_WEIGHT_BIT = 1 << 13;

struct Weights { int at[WEIGHED]; };

inline Weights weights_from(const int *column) {
  Weights own;
  for (int k = 0; k < WEIGHED; ++k) own.at[k] = column[k * WEIGHERS];
  return own;
}

inline int mass_from(Weights own, int cut) {
  int mass = 0;
  for (int k = 0; k < WEIGHED; ++k) mass += own.at[k] >= cut ? own.at[k] : 0;
  return mass;
}

inline void keep_from(Weights own, int cut, int *column) {
  for (int k = 0; k < WEIGHED; ++k) column[k * WEIGHERS] = own.at[k] >= cut ? own.at[k] : 0;
}

HIERARCHICAL(nucleus, 1, const int *in, size_t mass, int *out) {
  int masses[WEIGHERS], cut = 0;
  private_memory<Weights> own(g);
  size_t first = g.get_group_id(0) * WEIGHERS * WEIGHED;
  g.parallel_for_work_item([&](h_item<1> it) { own(it) = weights_from(in + first + it.get_local_id(0)); });
  for (int bit = TOP_WEIGHT_BIT; bit > 0; bit /= 2) {
    g.parallel_for_work_item([&](h_item<1> it) { masses[it.get_local_id(0)] = mass_from(own(it), cut + bit); });
    for (int active = WEIGHERS / 2; active > 0; active /= 2)
      g.parallel_for_work_item(range<1>(active), [&](h_item<1> it) {
        int l = it.get_logical_local_id(0);
        masses[l] += masses[l + active];
      });
    if (masses[0] >= int(mass)) cut += bit;
  }
  g.parallel_for_work_item([&](h_item<1> it) { keep_from(own(it), cut, out + first + it.get_local_id(0)); });
} END

#ifdef ND_RANGE
ND_RANGE(nucleus, 1, const int *in, size_t mass, int *out) {
  local_accessor<int, 2> masses({2, WEIGHERS}, h);
  h.parallel_for<nucleus_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0), now = 0;
    size_t at = it.get_group(0) * WEIGHERS * WEIGHED + l;
    Weights own = weights_from(in + at);
    int cut = 0;
    for (int bit = TOP_WEIGHT_BIT; bit > 0; bit /= 2, now = 1 - now) {
      masses[now][l] = mass_from(own, cut + bit);
      it.barrier(local_fence);
      for (int active = WEIGHERS / 2; active > 1; active /= 2) {
        if (l < active) masses[now][l] += masses[now][l + active];
        it.barrier(local_fence);
      }
      if (masses[now][0] + masses[now][1] >= int(mass)) cut += bit;
    }
    keep_from(own, cut, out + at);
  });
}
#endif
