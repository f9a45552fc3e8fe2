// The sum of each group's elements, by the group algorithm.
#include "../common.hpp"

HIERARCHICAL(reduce, 1, const float *in, float *out) {
  const float *first = in + g.get_group_id(0) * L;
  out[g.get_group_id(0)] = joint_reduce(g, first, first + L, plus<>());
} END
