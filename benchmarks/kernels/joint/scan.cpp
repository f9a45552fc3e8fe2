// The prefix sums of each group's elements, by the group algorithm.
#include "../common.hpp"

HIERARCHICAL(scan, 1, const int *in, int *out) {
  size_t start = g.get_group_id(0) * L;
  joint_inclusive_scan(g, in + start, in + start + L, out + start, plus<>());
} END
