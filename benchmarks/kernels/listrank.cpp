// How far each of a group's 320 nodes is from the end of its linked list, by pointer jumping. The last links to -1.
#include "common.hpp"

constexpr int LINKS = 320;

struct Jump { int next, distance; };

HIERARCHICAL(listrank, 1, const short *in, int *out) {
  Jump jumps[LINKS];
  private_memory<Jump> own(g);
  g.parallel_for_work_item([&](h_item<1> it) {
    int next = in[it.get_global_id(0)];
    own(it) = {next, next >= 0};
  });
  for (int reach = 1; reach < LINKS; reach *= 2) {
    g.parallel_for_work_item([&](h_item<1> it) { jumps[it.get_local_id(0)] = own(it); });
    g.parallel_for_work_item([&](h_item<1> it) {
      if (own(it).next < 0) return;
      Jump onward = jumps[own(it).next];
      own(it) = {onward.next, own(it).distance + onward.distance};
    });
  }
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = own(it).distance; });
} END

#ifdef ND_RANGE
ND_RANGE(listrank, 1, const short *in, int *out) {
  local_accessor<Jump, 2> jumps({2, LINKS}, h);
  h.parallel_for<listrank_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0), next = in[it.get_global_id(0)], distance = next >= 0;
    for (int reach = 1, now = 0; reach < LINKS; reach *= 2, now = 1 - now) {
      jumps[now][l] = {next, distance};
      it.barrier(local_fence);
      if (next >= 0) {
        Jump onward = jumps[now][next];
        next = onward.next, distance += onward.distance;
      }
    }
    out[it.get_global_id(0)] = distance;
  });
}
#endif
