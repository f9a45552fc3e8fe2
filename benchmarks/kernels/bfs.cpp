// The hops from vertex 0 to each of a graph's 500 vertices, by breadth-first search with a queue in group memory.
#include "common.hpp"

constexpr int VERTICES = 500, OUT_EDGES = 3, EXPLORERS = 64, UNVISITED = VERTICES;

using SearchCell = atomic_ref<int, memory_order::relaxed, memory_scope::work_group, access::address_space::local_space>;

inline void visit_neighbours(const int *edges, int vertex, int depth, int *hops, int *waiting, int &tail) {
  for (int e = 0; e < OUT_EDGES; ++e) {
    int next = edges[vertex * OUT_EDGES + e];
    if (SearchCell(hops[next]).fetch_min(depth) == UNVISITED) waiting[SearchCell(tail)++] = next;
  }
}

HIERARCHICAL(bfs, 1, const int *in, int *out) {
  int hops[VERTICES], waiting[VERTICES];
  int head = 0, tail = 1;
  size_t first = g.get_group_id(0) * VERTICES;
  waiting[0] = 0;
  g.parallel_for_work_item(range<1>(VERTICES), [&](h_item<1> it) {
    int v = it.get_logical_local_id(0);
    hops[v] = v == 0 ? 0 : UNVISITED;
  });
  for (int depth = 1; head < tail; ++depth) {
    int end = tail;
    g.parallel_for_work_item(range<1>(end - head), [&](h_item<1> it) {
      visit_neighbours(in + first * OUT_EDGES, waiting[head + it.get_logical_local_id(0)], depth, hops, waiting, tail);
    });
    head = end;
  }
  g.parallel_for_work_item(range<1>(VERTICES), [&](h_item<1> it) {
    int v = it.get_logical_local_id(0);
    out[first + v] = hops[v];
  });
} END

#ifdef ND_RANGE
ND_RANGE(bfs, 1, const int *in, int *out) {
  local_accessor<int> hops(VERTICES, h), waiting(VERTICES, h), tail(1, h);
  h.parallel_for<bfs_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    size_t first = it.get_group(0) * VERTICES;
    for (int v = l; v < VERTICES; v += EXPLORERS) hops[v] = v == 0 ? 0 : UNVISITED;
    if (l == 0) waiting[0] = 0, tail[0] = 1;
    for (int depth = 1, head = 0, end = 1; head < end; ++depth) {
      it.barrier(local_fence);
      for (int i = head + l; i < end; i += EXPLORERS)
        visit_neighbours(in + first * OUT_EDGES, waiting[i], depth, &hops[0], &waiting[0], tail[0]);
      it.barrier(local_fence);
      head = end, end = tail[0];
    }
    for (int v = l; v < VERTICES; v += EXPLORERS) out[first + v] = hops[v];
  });
}
#endif
