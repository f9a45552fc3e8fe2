// Barriers, collectives and sub-group operations inside a region see all the group's items.
#include "launch.hpp"
using namespace check;

int main() {
  env e;
  int *out = e.output(N);
  launch(e, [=](group g) {
    int tile[L];
    g.parallel_for_work_item([&](item it) { tile[it.get_local_id(0)] = it.get_global_id(0); });
    g.parallel_for_work_item([&](item it) {
      sycl::group_barrier(g);
      int i = it.get_local_id(0), next = tile[(i + 1) % L];
      sycl::group_barrier(g);
      tile[i] = next;
      sycl::group_barrier(g);
    });
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = tile[(it.get_local_id(0) + 1) % L]; });
  });
  grid("barrier", out, G, L, [](int g, int i) { return g * L + (i + 2) % L; });

  launch(e, [=](group g) {
    int total;
    g.parallel_for_work_item([&](item it) {
      int sum = sycl::reduce_over_group(g, int(it.get_local_id(0)), sycl::plus<>());
      if (g.leader()) total = sum + g.get_group_id(0);
    });
    g.parallel_for_work_item([&](item it) {
      out[it.get_global_id(0)] = total + 100 * sycl::exclusive_scan_over_group(g, 1, sycl::plus<>()) + g.get_local_id(0);
    });
  });
  grid("reduce", out, G, L, [](int g, int i) { return L * (L - 1) / 2 + g + 101 * i; });

  launch(e, [=](group g) {
    g.parallel_for_work_item([&](item it) {
      auto sub = sycl::ext::oneapi::this_work_item::get_sub_group();
      int i = it.get_local_id(0);
      out[it.get_global_id(0)] = sycl::group_broadcast(sub, i) + sub.get_local_linear_id();
    });
  });
  grid("sub_group", out, G, L, [](int, int i) { return i; });
  return pass();
}
