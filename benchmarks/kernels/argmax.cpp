// Where each row has its largest element, the first of equals. The width is no multiple of the group's size.
#include "common.hpp"

constexpr size_t SEEKERS = 128;

template <class Values, class Places> void keep_larger(Values &values, Places &places, size_t l, size_t other) {
  if (values[other] > values[l] || (values[other] == values[l] && places[other] < places[l]))
    values[l] = values[other], places[l] = places[other];
}

HIERARCHICAL(argmax, 1, const float *in, size_t width, int *out) {
  float values[SEEKERS];
  int places[SEEKERS];
  const float *row = in + g.get_group_id(0) * width;
  g.parallel_for_work_item([&](h_item<1> it) {
    float best = -1e30f;
    int place = 0;
    for (size_t i = it.get_local_id(0); i < width; i += SEEKERS)
      if (row[i] > best) best = row[i], place = i;
    values[it.get_local_id(0)] = best, places[it.get_local_id(0)] = place;
  });
  for (size_t active = SEEKERS / 2; active > 0; active /= 2)
    g.parallel_for_work_item(range<1>(active), [&](h_item<1> it) {
      keep_larger(values, places, it.get_logical_local_id(0), it.get_logical_local_id(0) + active);
    });
  out[g.get_group_id(0)] = places[0];
} END

#ifdef ND_RANGE
ND_RANGE(argmax, 1, const float *in, size_t width, int *out) {
  local_accessor<float> values(SEEKERS, h);
  local_accessor<int> places(SEEKERS, h);
  h.parallel_for<argmax_nd>(items, [=](nd_item<1> it) {
    const float *row = in + it.get_group(0) * width;
    size_t l = it.get_local_id(0);
    float best = -1e30f;
    int place = 0;
    for (size_t i = l; i < width; i += SEEKERS)
      if (row[i] > best) best = row[i], place = i;
    values[l] = best, places[l] = place;
    for (size_t active = SEEKERS / 2; active > 0; active /= 2) {
      it.barrier(local_fence);
      if (l < active) keep_larger(values, places, l, l + active);
    }
    if (l == 0) out[it.get_group(0)] = places[0];
  });
}
#endif
