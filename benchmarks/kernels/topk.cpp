// The eight largest scores of each row, in order: each item keeps a shortlist, and a tree merges the shortlists.
#include "common.hpp"

constexpr int JUDGES = 64, PLACES = 8;

struct Shortlist { float scores[PLACES]; };  // the largest first

inline void offer(Shortlist &list, float score) {
  if (score <= list.scores[PLACES - 1]) return;
  for (int place = 0; place < PLACES; ++place) {
    float held = list.scores[place];
    list.scores[place] = sycl::fmax(held, score), score = sycl::fmin(held, score);
  }
}

inline Shortlist shortlist_of(const float *row, size_t width, size_t l) {
  Shortlist list;
  for (float &score : list.scores) score = -1e30f;
  for (size_t i = l; i < width; i += JUDGES) offer(list, row[i]);
  return list;
}

inline Shortlist best_of_both(const Shortlist &a, const Shortlist &b) {
  Shortlist both;
  int i = 0, j = 0;
  for (float &score : both.scores) score = a.scores[i] >= b.scores[j] ? a.scores[i++] : b.scores[j++];
  return both;
}

HIERARCHICAL(topk, 1, const float *in, size_t width, float *out) {
  Shortlist lists[JUDGES];
  size_t row = g.get_group_id(0);
  g.parallel_for_work_item([&](h_item<1> it) {
    lists[it.get_local_id(0)] = shortlist_of(in + row * width, width, it.get_local_id(0));
  });
  for (size_t active = JUDGES / 2; active > 0; active /= 2)
    g.parallel_for_work_item([&](h_item<1> it) {
      size_t l = it.get_local_id(0);
      if (l < active) lists[l] = best_of_both(lists[l], lists[l + active]);
    });
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t l = it.get_local_id(0);
    if (l < PLACES) out[row * PLACES + l] = lists[0].scores[l];
  });
} END

#ifdef ND_RANGE
ND_RANGE(topk, 1, const float *in, size_t width, float *out) {
  local_accessor<Shortlist> lists(JUDGES, h);
  h.parallel_for<topk_nd>(items, [=](nd_item<1> it) {
    size_t row = it.get_group(0), l = it.get_local_id(0);
    lists[l] = shortlist_of(in + row * width, width, l);
    it.barrier(local_fence);
    for (size_t active = JUDGES / 2; active > 0; active /= 2) {
      if (l < active) lists[l] = best_of_both(lists[l], lists[l + active]);
      it.barrier(local_fence);
    }
    if (l < PLACES) out[row * PLACES + l] = lists[0].scores[l];
  });
}
#endif
