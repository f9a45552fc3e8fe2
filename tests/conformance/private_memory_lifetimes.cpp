// Each item constructs and destroys its own private_memory, in every round of a loop.
#include "check.hpp"
constexpr int G = 3, L = 10;

struct tracked {
  int value = 5;
  int *deaths = nullptr;
  ~tracked() {
    if (deaths) check::add(*deaths, value);
  }
};

int main() {
  check::env e;
  int *out = e.output(G * L), *deaths = e.zeros(G);
  e.q.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(sycl::range<1>(G), sycl::range<1>(L), [=](sycl::group<1> g) {
      for (int round = 0; round < 3; ++round) {
        sycl::private_memory<tracked> own(g);
        g.parallel_for_work_item([&](sycl::h_item<1> it) {
          own(it).value += it.get_local_id(0);
          own(it).deaths = deaths + g.get_group_id(0);
        });
        if (round == int(g.get_group_id(0))) break;
      }
      int seen = deaths[g.get_group_id(0)];
      g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] = seen; });
    });
  }).wait();
  check::grid("deaths", out, G, L, [](int g, int) { return (g + 1) * (5 * L + L * (L - 1) / 2); });
  return check::pass();
}
