// Constant tables may hold addresses, at namespace scope and as variables of group and item code.
#include "check.hpp"
constexpr int G = 3, L = 8;
constexpr int odd[] = {1, 3}, even[] = {20, 40};
struct option {
  const char *name;
  int weight;
};
constexpr option options[] = {{"ab", 1000}, {"cde", 2000}};

int main() {
  check::env e;
  int *out = e.zeros(G * L);
  e.q.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(sycl::range<1>(G), sycl::range<1>(L), [=](sycl::group<1> g) {
      const int *shared[] = {odd, even};
      g.parallel_for_work_item([&](sycl::h_item<1> it) {
        const int i = it.get_local_id(0), *own[] = {even, odd};
        out[it.get_global_id(0)] = shared[i & 1][1] + own[i / 4][0] + options[i & 1].weight + options[i / 4].name[1];
      });
    });
  }).wait();
  check::grid("tables", out, G, L, [](int, int i) { return (i & 1 ? 2040 : 1003) + (i / 4 ? 1 + 'd' : 20 + 'b'); });
  return check::pass();
}
