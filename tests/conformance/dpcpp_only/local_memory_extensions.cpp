// Local memory that DPC++'s extensions hand out is shared by the group, and ordered like any other.
#include "launch.hpp"
using namespace check;
namespace oneapi = sycl::ext::oneapi;

int main() {
  env e;
  int *out = e.output(N);
  launch(e, [=](group g) {
    auto &tile = *oneapi::group_local_memory_for_overwrite<int[L]>(g);
    int &bias = *oneapi::group_local_memory<int>(g, 40);
    bias += g.get_group_id(0);
    g.parallel_for_work_item([&](item it) { tile[it.get_local_id(0)] = it.get_local_id(0) + bias; });
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = tile[L - 1 - it.get_local_id(0)]; });
  });
  grid("group_local_memory", out, G, L, [](int g, int i) { return 40 + g + L - 1 - i; });

  e.q.submit([&](sycl::handler &h) {
    oneapi::experimental::work_group_memory<int[]> tile(L, h);
    sycl::local_accessor<int, 0> bias(h);
    launch(h, [=](group g) {
      bias = g.get_group_id(0);
      g.parallel_for_work_item([&](item it) { tile[it.get_local_id(0)] = it.get_local_id(0) + bias; });
      g.parallel_for_work_item([=](item it) { out[it.get_global_id(0)] = tile[L - 1 - it.get_local_id(0)]; });
    });
  }).wait();
  grid("work_group_memory", out, G, L, [](int g, int i) { return g + L - 1 - i; });

  // The large capture keeps the closure, and so the accessor's pointer, in memory.
  std::array<int, 200> table;
  for (int i = 0; i < 200; ++i) table[i] = 3 * i;
  e.q.submit([&](sycl::handler &h) {
    sycl::local_accessor<int> tile(L, h);
    launch(h, [=](group g) {
      g.parallel_for_work_item([=](item it) { tile[it.get_local_id(0)] = table[it.get_global_id(0)]; });
      g.parallel_for_work_item([=](item it) { out[it.get_global_id(0)] = tile[L - 1 - it.get_local_id(0)] + table[1]; });
    });
  }).wait();
  grid("large closure", out, G, L, [](int g, int i) { return 3 * (g * L + L - i); });
  return pass();
}
