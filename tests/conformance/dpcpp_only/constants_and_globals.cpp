// Specialisation constants, device globals, assertions and kernel attributes keep their meaning.
#include "launch.hpp"
#include <cassert>
using namespace check;

struct line {
  int slope;
  float offset;
};
constexpr sycl::specialization_id<int> rounds(1);
constexpr sycl::specialization_id<line> shape(line{1, 0});
sycl::ext::oneapi::experimental::device_global<int[G]> visits;
constexpr int primes[] = {2, 3, 5, 7};

int main() {
  env e;
  int *out = e.output(N), *other = e.zeros(N);
  e.q.submit([&](sycl::handler &h) {
    h.set_specialization_constant<rounds>(3);
    h.set_specialization_constant<shape>(line{2, 0.5f});
    launch(h, [=](group g, sycl::kernel_handler constants) {
      int count = 0;
      for (int k = 0; k < constants.get_specialization_constant<rounds>(); ++k) ++count;
      line l = constants.get_specialization_constant<shape>();
      g.parallel_for_work_item([&](item it) {
        out[it.get_global_id(0)] = count + l.slope * it.get_local_id(0) + 2 * constants.get_specialization_constant<shape>().offset;
      });
    });
  }).wait();
  grid("constants", out, G, L, [](int, int i) { return 4 + 2 * i; });

  launch(e, [=](group g) {
    static constexpr int twos[] = {1, 2, 4};
    int id = g.get_group_id(0), tile[L];
    visits[id] += primes[id];
    g.parallel_for_work_item([&](item it) {
      assert(visits[id] > 1);
      tile[it.get_local_id(0)] = visits[id] * twos[id];
    });
    for (int i = 0; i < L; ++i) assert(tile[i] == tile[0]);
    visits[id] += 1;
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = tile[0] + visits[id]; });
  });
  grid("globals", out, G, L, [](int g, int) { return primes[g] * ((1 << g) + 1) + 1; });

  launch(e, [=](group g) [[intel::kernel_args_restrict]] [[sycl::reqd_work_group_size(L)]] {
    int first = g.get_group_id(0) * L;
    other[first] = -1;
    g.parallel_for_work_item([&](item it) { other[first + L - 1 - it.get_local_id(0)] = it.get_local_id(0); });
    int seen = other[first];
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = seen + other[it.get_global_id(0)]; });
  });
  grid("restrict", out, G, L, [](int, int i) { return 2 * (L - 1) - i; });
  return pass();
}
