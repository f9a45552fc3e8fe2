// Group code may return early, loop without a test, leave loops and jump into them, also on values that the items computed.
#include "check.hpp"
constexpr int G = 4, L = 10;
using group = sycl::group<1>;
using item = sycl::h_item<1>;

// Only sycl::group's member opens a region.
struct mimic {
  template <class F> void parallel_for_work_item(F f) const { f(); }
};
template <class F> void parallel_for_work_item(F f) { f(); }

template <class F, class Want> void run(check::env &e, const char *what, F body, Want want) {
  int *out = e.zeros(G * L);
  e.q.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(sycl::range<1>(G), sycl::range<1>(L), [=](group g) { body(g, out + L * g.get_group_id(0)); });
  }).wait();
  check::grid(what, out, G, L, want);
}

int main() {
  check::env e;
  run(e, "endless", [](const group &g, int *out) {
    volatile bool done = false;
    for (;;) {
      g.parallel_for_work_item([&](item it) {
        int i = it.get_local_id(0);
        if (++out[i] > int(g.get_group_id(0)) && i == 7) done = true;
      });
      if (done) return;
    }
  }, [](int g, int) { return g + 1; });

  run(e, "search", [](const group &g, int *out) {
    int tile[L], found = -1;
    g.parallel_for_work_item([&](item it) { tile[it.get_local_id(0)] = 4 * it.get_local_id(0); });
    for (int i = 0; i < L; ++i) {
      if (tile[i] == 6 * int(g.get_group_id(0))) {
        found = i;
        break;
      }
      if (tile[i] > 12) return;
      out[i] += 100;
    }
    g.parallel_for_work_item([&](item it) { out[it.get_local_id(0)] += found + 1; });
  }, [](int g, int i) { return g == 0 ? 1 : g == 2 ? 4 + 100 * (i < 3) : 100 * (i < 4); });

  run(e, "trap", [](const group &g, int *out) {
    g.parallel_for_work_item([&](item it) {
      if (out[it.get_local_id(0)]) __builtin_unreachable();
      out[it.get_local_id(0)] = 1;
    });
    if (out[3] != 1)
      for (;;) check::add(out[0], 1);
    switch (check::add(out[1], 1)) {
    case 1: g.parallel_for_work_item([&](item it) { out[it.get_local_id(0)] += 10; }); break;
    case 2: out[2] = -1; break;
    default: __builtin_unreachable();
    }
  }, [](int, int i) { return 11 + (i == 1); });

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

  run(e, "mimic", [](const group &g, int *out) {
    mimic().parallel_for_work_item([&] { check::add(out[0], 1); });
    parallel_for_work_item([&] { check::add(out[1], 1); });
    g.parallel_for_work_item([&](item) { mimic().parallel_for_work_item([&] { check::add(out[2], 1); }); });
  }, [](int, int i) { return i < 2 ? 1 : i == 2 ? L : 0; });
  return check::pass();
}
