// Group copies: strided, several in flight, in loops, of booleans and vectors, and from inside a region.
#include "launch.hpp"
using namespace check;

template <class T> auto local(T *p) {
  return sycl::address_space_cast<sycl::access::address_space::local_space, sycl::access::decorated::yes>(p);
}
template <class T> auto global(T *p) {
  return sycl::address_space_cast<sycl::access::address_space::global_space, sycl::access::decorated::yes>(p);
}

int main() {
  env e;
  int *in = e.input(4 * N, [](int i) { return i; }), *out = e.output(N);
  launch(e, [=](group g) {
    int a[L], b[L], sum[L] = {}, first = g.get_group_id(0) * L;
    for (int round = 0; round < 2; ++round) {
      auto one = g.async_work_group_copy(local(a), global(in + first + round), L);
      auto two = g.async_work_group_copy(local(b), global(in + first), L, 3);
      g.wait_for(one, two);
      g.parallel_for_work_item([&](item it) { int i = it.get_local_id(0); sum[i] += a[L - 1 - i] + b[i]; });
    }
    g.async_work_group_copy(global(out + first), local(sum), L).wait();
  });
  grid("strided", out, G, L, [](int g, int i) { return 4 * g * L + 2 * (L - 1 - i) + 1 + 6 * i; });

  bool *flags = e.input(N, [](int i) { return i % 3 == 0; });
  launch(e, [=](group g) {
    bool own[L];
    sycl::int2 pairs[L];
    int first = g.get_group_id(0) * L;
    sycl::device_event events[] = {g.async_work_group_copy(local(own), global(flags + first), L),
                                   g.async_work_group_copy(local(pairs), global((sycl::int2 *)in), L)};
    for (int k = 0; k < 2; ++k) g.wait_for(events[k]);
    g.parallel_for_work_item([&](item it) { int i = it.get_local_id(0); out[first + i] = own[i] ? pairs[i].y() : -1; });
  });
  grid("events", out, G, L, [](int, int i) { return i % 3 ? -1 : 2 * i + 1; });

  launch(e, [=](group g) {
    int tile[L], first = g.get_group_id(0) * L;
    g.parallel_for_work_item([&](item) { g.wait_for(g.async_work_group_copy(local(tile), global(in + first), L)); });
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = tile[L - 1 - it.get_local_id(0)]; });
  });
  grid("in_region", out, G, L, [](int g, int i) { return g * L + L - 1 - i; });

  launch(e, [=](group g) {
    int tile[L], first = g.get_group_id(0) * L, other = 0;
    auto event = g.async_work_group_copy(local(tile), global(in + first), L);
    g.parallel_for_work_item(sycl::range<1>(1), [&](item) { other = 5; });
    if (other == 5) g.wait_for(event);
    int last = tile[L - 1];
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = last + other; });
  });
  grid("overlapped", out, G, L, [](int g, int) { return g * L + L + 4; });
  return pass();
}
