// Running sums of each group's 384 values, which start again at every flagged value.
#include "common.hpp"

constexpr int ADDENDS = 384;

struct Stretch { float sum; bool has_head; };

HIERARCHICAL(segscan, 1, const float *in, const unsigned char *heads, float *out) {
  Stretch stretches[ADDENDS];
  private_memory<Stretch> own(g);
  g.parallel_for_work_item([&](h_item<1> it) { own(it) = {in[it.get_global_id(0)], heads[it.get_global_id(0)] != 0}; });
  for (size_t distance = 1; distance < ADDENDS; distance *= 2) {
    g.parallel_for_work_item([&](h_item<1> it) { stretches[it.get_local_id(0)] = own(it); });
    g.parallel_for_work_item([&](h_item<1> it) {
      size_t l = it.get_local_id(0);
      if (l < distance || own(it).has_head) return;
      Stretch before = stretches[l - distance];
      own(it) = {before.sum + own(it).sum, before.has_head};
    });
  }
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = own(it).sum; });
} END

#ifdef ND_RANGE
ND_RANGE(segscan, 1, const float *in, const unsigned char *heads, float *out) {
  local_accessor<Stretch, 2> stretches({2, ADDENDS}, h);
  h.parallel_for<segscan_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    Stretch own = {in[it.get_global_id(0)], heads[it.get_global_id(0)] != 0};
    for (int distance = 1, now = 0; distance < ADDENDS; distance *= 2, now = 1 - now) {
      stretches[now][l] = own;
      it.barrier(local_fence);
      if (l >= distance && !own.has_head) {
        Stretch before = stretches[now][l - distance];
        own = {before.sum + own.sum, before.has_head};
      }
    }
    out[it.get_global_id(0)] = own.sum;
  });
}
#endif
