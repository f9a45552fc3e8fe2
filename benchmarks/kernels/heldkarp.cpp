// The shortest round trip from a depot through eight stops, by Held and Karp's table, with one item for each subset.
#include "common.hpp"

constexpr int STOPS = 8, DEPOT = STOPS, SITES = STOPS + 1, SUBSETS = 1 << STOPS, NO_ROUTE = 1 << 28;

inline int stops_in(int subset) {
  int count = 0;
  for (int stop = 0; stop < STOPS; ++stop) count += subset >> stop & 1;
  return count;
}

// The shortest way from the depot through all of `visited`, and then to `goal`.
template <class Routes> int shortest_route(const Routes &routes, const int *legs, int visited, int goal) {
  if (visited == 0) return legs[DEPOT * SITES + goal];
  int shortest = NO_ROUTE;
  for (int stop = 0; stop < STOPS; ++stop)
    if (visited >> stop & 1) shortest = sycl::min(shortest, routes[stop][visited] + legs[stop * SITES + goal]);
  return shortest;
}

HIERARCHICAL(heldkarp, 1, const int *in, int *out) {
  int legs[SITES * SITES], routes[STOPS][SUBSETS];  // by the last stop and the stops visited
  size_t problem = g.get_group_id(0);
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t l = it.get_local_id(0);
    if (l < SITES * SITES) legs[l] = in[problem * SITES * SITES + l];
  });
  for (int size = 1; size <= STOPS; ++size)
    g.parallel_for_work_item([&](h_item<1> it) {
      int subset = it.get_local_id(0);
      if (stops_in(subset) != size) return;
      for (int last = 0; last < STOPS; ++last)
        if (subset >> last & 1) routes[last][subset] = shortest_route(routes, legs, subset ^ 1 << last, last);
    });
  out[problem] = shortest_route(routes, legs, SUBSETS - 1, DEPOT);
} END

#ifdef ND_RANGE
ND_RANGE(heldkarp, 1, const int *in, int *out) {
  local_accessor<int> legs(SITES * SITES, h);
  local_accessor<int, 2> routes({STOPS, SUBSETS}, h);
  h.parallel_for<heldkarp_nd>(items, [=](nd_item<1> it) {
    int subset = it.get_local_id(0), own_size = stops_in(subset);
    size_t problem = it.get_group(0);
    if (subset < SITES * SITES) legs[subset] = in[problem * SITES * SITES + subset];
    for (int size = 1; size <= STOPS; ++size) {
      it.barrier(local_fence);
      if (own_size == size)
        for (int last = 0; last < STOPS; ++last)
          if (subset >> last & 1) routes[last][subset] = shortest_route(routes, &legs[0], subset ^ 1 << last, last);
    }
    if (subset == SUBSETS - 1) out[problem] = shortest_route(routes, &legs[0], subset, DEPOT);
  });
}
#endif
