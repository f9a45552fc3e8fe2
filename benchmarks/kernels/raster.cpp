// The first of 512 triangles that covers each pixel. A group lists those near its tile of 16 by 16, and tests these.
#include "common.hpp"

constexpr int FACETS = 512, CANVAS_TILE = 16, NO_FACET = FACETS;

using ListEnd = atomic_ref<int, memory_order::relaxed, memory_scope::work_group, access::address_space::local_space>;

inline bool spans_tile(int a, int b, int c, int start) {
  return sycl::max(sycl::max(a, b), c) >= start && sycl::min(sycl::min(a, b), c) < start + CANVAS_TILE;
}

// A triangle is the x and y of three corners, in the order that makes its area positive.
inline bool near_tile(const int *facet, int top, int left) {
  return spans_tile(facet[0], facet[2], facet[4], left) && spans_tile(facet[1], facet[3], facet[5], top);
}

inline bool inside_edge(const int *from, const int *to, int y, int x) {
  return (to[0] - from[0]) * (y - from[1]) > (to[1] - from[1]) * (x - from[0]);
}

inline int first_cover(const int *facets, const int *listed, int count, int y, int x) {
  int first = NO_FACET;
  for (int i = 0; i < count; ++i) {
    const int *a = facets + 6 * listed[i], *b = a + 2, *c = a + 4;
    if (inside_edge(a, b, y, x) && inside_edge(b, c, y, x) && inside_edge(c, a, y, x))
      first = sycl::min(first, listed[i]);
  }
  return first;
}

HIERARCHICAL(raster, 2, const int *facets, size_t width, int *out) {
  int listed[FACETS], count = 0;
  int top = g.get_group_id(0) * CANVAS_TILE, left = g.get_group_id(1) * CANVAS_TILE;
  g.parallel_for_work_item(range<2>(FACETS / CANVAS_TILE, CANVAS_TILE), [&](h_item<2> it) {
    int i = it.get_logical_local_id(0) * CANVAS_TILE + it.get_logical_local_id(1);
    if (near_tile(facets + 6 * i, top, left)) listed[ListEnd(count)++] = i;
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t row = it.get_global_id(0), column = it.get_global_id(1);
    out[row * width + column] = first_cover(facets, listed, count, row, column);
  });
} END

#ifdef ND_RANGE
ND_RANGE(raster, 2, const int *facets, size_t width, int *out) {
  local_accessor<int> listed(FACETS, h), count(1, h);
  h.parallel_for<raster_nd>(items, [=](nd_item<2> it) {
    int l = it.get_local_id(0) * CANVAS_TILE + it.get_local_id(1);
    int top = it.get_group(0) * CANVAS_TILE, left = it.get_group(1) * CANVAS_TILE;
    if (l == 0) count[0] = 0;
    it.barrier(local_fence);
    for (int k = 0; k < FACETS; k += CANVAS_TILE * CANVAS_TILE)
      if (near_tile(facets + 6 * (k + l), top, left)) listed[ListEnd(count[0])++] = k + l;
    it.barrier(local_fence);
    size_t row = it.get_global_id(0), column = it.get_global_id(1);
    out[row * width + column] = first_cover(facets, &listed[0], count[0], row, column);
  });
}
#endif
