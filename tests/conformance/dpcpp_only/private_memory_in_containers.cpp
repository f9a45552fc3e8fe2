// private_memory stays per item in library containers, and when it is swapped.
#include "launch.hpp"
#include <optional>
#include <tuple>
using namespace check;
using mine = sycl::private_memory<int>;

int main() {
  env e;
  int *out = e.output(N);
  launch(e, [=](group g) {
    std::optional<mine> maybe;
    std::tuple<int, mine> both(0, g);
    std::array<mine, 2> two{g, g};
    if (g.get_group_id(0) != 1) maybe.emplace(g);
    g.parallel_for_work_item([&](item it) {
      int i = it.get_local_id(0);
      if (maybe) (*maybe)(it) = 1000 * i;
      if (i == 3) std::get<0>(both) = 7;
      std::get<1>(both)(it) = 100 * i;
      two[0](it) = i;
      two[1](it) = 0;
    });
    std::swap(two[0], two[1]);
    g.parallel_for_work_item([&](item it) {
      out[it.get_global_id(0)] = (maybe ? (*maybe)(it) : 0) + std::get<0>(both) + std::get<1>(both)(it) + two[1](it);
    });
  });
  grid("containers", out, G, L, [](int g, int i) { return (g != 1 ? 1101 : 101) * i + 7; });
  return pass();
}
