// All items make a collective call of group code, and group code goes on with the leader's result.
#include "launch.hpp"
using namespace check;

int main() {
  env e;
  int *in = e.input(100, [](int i) { return i; }), *out = e.output(N), *each_group = e.output(G * 4);
  launch(e, [=](group g) {
    int tile[40], sums[40], id = g.get_group_id(0);
    g.parallel_for_work_item(sycl::range<1>(40), [&](item it) { tile[it.get_local_id(0)] = it.get_local_id(0) + id; });
    int total = sycl::joint_reduce(g, tile, tile + 40, sycl::plus<>());
    sycl::joint_inclusive_scan(g, tile, tile + 40, sums, sycl::plus<>());
    each_group[4 * id] = total;
    each_group[4 * id + 1] = sums[39];
    each_group[4 * id + 2] = sycl::joint_any_of(g, in, in + 100, [&](int x) { return x == 98 + id; });
    each_group[4 * id + 3] = sycl::joint_reduce(g, in, in + 100, 5, sycl::maximum<int>());
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = total - sums[it.get_local_id(0)]; });
  });
  grid("joint", each_group, G, 4, [](int g, int k) { return k < 2 ? 780 + 40 * g : k == 2 ? g < 2 : 99; });
  grid("scan", out, G, L, [](int g, int i) { return 780 + 40 * g - (i + 1) * g - i * (i + 1) / 2; });

  launch(e, [=](group g) {
    int id = g.get_group_id(0), small[2] = {id, 7};
    sycl::group_barrier(g);
    int sum = sycl::reduce_over_group(g, id + 1, sycl::plus<>());
    sycl::int4 v = sycl::group_broadcast(g, sycl::int4(id, 1, 2, 3));
    sycl::group_barrier(g, sycl::memory_scope::device);
    g.mem_fence();
    each_group[4 * id] = sum;
    each_group[4 * id + 1] = v.x() + v.w();
    each_group[4 * id + 2] = sycl::joint_reduce(g, small, small + 2, sycl::plus<>());
    each_group[4 * id + 3] = g.leader() + 2 * sycl::all_of_group(g, id < 2) + 4 * g.get_local_linear_id();
  });
  grid("over_group", each_group, G, 4, [](int g, int k) {
    int want[] = {L * (g + 1), g + 3, g + 7, g < 2 ? 3 : 1};
    return want[k];
  });
  return pass();
}
