// Group code may jump into a loop that holds regions. PoCL's compiler aborts on such a loop, so this is not replayed there.
#include "../check.hpp"
constexpr int G = 4, L = 10;
using group = sycl::group<1>;
using item = sycl::h_item<1>;

template <class F, class Want> void run(check::env &e, const char *what, F body, Want want) {
  int *out = e.zeros(G * L);
  e.q.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(sycl::range<1>(G), sycl::range<1>(L), [=](group g) { body(g, out + L * g.get_group_id(0)); });
  }).wait();
  check::grid(what, out, G, L, want);
}

int main() {
  check::env e;
  run(e, "goto", [](const group &g, int *out) {
    int left = 3;
    if (g.get_group_id(0) % 2) goto second;
  first:
    g.parallel_for_work_item([&](item it) { out[L - 1 - it.get_local_id(0)] += 1; });
  second:
    g.parallel_for_work_item([&](item it) {
      out[it.get_local_id(0)] *= 2;
      if (it.get_local_id(0) == 4) --left;
    });
    if (left) goto first;
  }, [](int g, int) { return g % 2 ? 6 : 14; });
  return check::pass();
}
