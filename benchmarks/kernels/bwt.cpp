// The Burrows-Wheeler transform of 96 bytes with a unique last one: ranks ever longer prefixes until none are tied.
#include "common.hpp"

constexpr int ROTATIONS = 96;

using TieMark = atomic_ref<int, memory_order::relaxed, memory_scope::work_group, access::address_space::local_space>;

struct Standing {
  int below, level;  // how many prefixes are smaller, and how many equal
};

inline Standing standing_of(const int *prefixes, int own) {
  Standing standing{0, 0};
  for (int i = 0; i < ROTATIONS; ++i) standing.below += prefixes[i] < own, standing.level += prefixes[i] == own;
  return standing;
}

HIERARCHICAL(bwt, 1, const unsigned char *in, unsigned char *out) {
  int ranks[ROTATIONS], prefixes[ROTATIONS];
  int tied = 1;
  size_t first = g.get_group_id(0) * ROTATIONS;
  g.parallel_for_work_item([&](h_item<1> it) { ranks[it.get_local_id(0)] = in[it.get_global_id(0)]; });
  for (int span = 1; tied; span *= 2) {
    tied = 0;
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      prefixes[l] = ranks[l] << 8 | ranks[(l + span) % ROTATIONS];
    });
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      Standing standing = standing_of(prefixes, prefixes[l]);
      ranks[l] = standing.below;
      if (standing.level > 1) TieMark(tied).store(1);
    });
  }
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    out[first + ranks[l]] = in[first + (l + ROTATIONS - 1) % ROTATIONS];
  });
} END

#ifdef ND_RANGE
ND_RANGE(bwt, 1, const unsigned char *in, unsigned char *out) {
  local_accessor<int> ranks(ROTATIONS, h), prefixes(ROTATIONS, h);
  local_accessor<int> last_tie(1, h);  // a round's span, so that it needs no clearing
  h.parallel_for<bwt_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0), rank = in[it.get_global_id(0)];
    size_t first = it.get_group(0) * ROTATIONS;
    ranks[l] = rank;
    if (l == 0) last_tie[0] = 0;
    it.barrier(local_fence);
    for (int span = 1;; span *= 2) {
      int own = prefixes[l] = rank << 8 | ranks[(l + span) % ROTATIONS];
      it.barrier(local_fence);
      Standing standing = standing_of(&prefixes[0], own);
      ranks[l] = rank = standing.below;
      if (standing.level > 1) TieMark(last_tie[0]).store(span);
      it.barrier(local_fence);
      if (last_tie[0] != span) break;
    }
    out[first + rank] = in[first + (l + ROTATIONS - 1) % ROTATIONS];
  });
}
#endif
