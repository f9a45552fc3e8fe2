// The shortest paths between all T nodes of each group's graph, by Floyd and Warshall's dynamic programme.
#include "common.hpp"

HIERARCHICAL(floyd, 2, const int *in, int *out) {
  int distance[T][T];
  size_t first = g.get_group_id(1) * T * T;
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t i = it.get_local_id(0), j = it.get_local_id(1);
    distance[i][j] = in[first + i * T + j];
  });
  for (size_t k = 0; k < T; ++k)
    g.parallel_for_work_item([&](h_item<2> it) {
      size_t i = it.get_local_id(0), j = it.get_local_id(1);
      int detour = distance[i][k] + distance[k][j];
      if (detour < distance[i][j]) distance[i][j] = detour;
    });
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t i = it.get_local_id(0), j = it.get_local_id(1);
    out[first + i * T + j] = distance[i][j];
  });
} END

#ifdef ND_RANGE
ND_RANGE(floyd, 2, const int *in, int *out) {
  local_accessor<int> distance(T * T, h);
  h.parallel_for<floyd_nd>(items, [=](nd_item<2> it) {
    size_t i = it.get_local_id(0), j = it.get_local_id(1), at = it.get_group(1) * T * T + i * T + j;
    int own = distance[i * T + j] = in[at];
    for (size_t k = 0; k < T; ++k) {
      it.barrier(local_fence);
      int detour = distance[i * T + k] + distance[k * T + j];
      if (detour < own) distance[i * T + j] = own = detour;
    }
    out[at] = own;
  });
}
#endif
