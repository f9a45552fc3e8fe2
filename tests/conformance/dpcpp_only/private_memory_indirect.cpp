// private_memory is the item's own when it is moved, swapped, chosen at run time or reached through shared objects.
#include "check.hpp"
#include <utility>
constexpr int G = 3, L = 10;
using group = sycl::group<1>;
using item = sycl::h_item<1>;
using mine = sycl::private_memory<int>;

struct row {
  int values[80];
};
struct view {
  mine &own;
  int posted[L];
};
struct state {
  int posted[L];
  mine own;
};

mine numbered(const group &g, int factor) {
  mine made(g);
  g.parallel_for_work_item([&](item it) { made(it) = factor * it.get_local_id(0); });
  return made;
}

template <class F, class Want> void run(check::env &e, const char *what, F body, Want want) {
  int *out = e.output(G * L);
  e.q.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(sycl::range<1>(G), sycl::range<1>(L), [=](group g) { body(g, out); });
  }).wait();
  check::grid(what, out, G, L, want);
}

int main() {
  check::env e;
  run(e, "moved", [](const group &g, int *out) {
    mine a = numbered(g, 2), b = numbered(g, 100);
    mine c = std::move(a);
    for (size_t k = 0; k < g.get_group_id(0); ++k) std::swap(b, c);
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = c(it) - b(it); });
  }, [](int g, int i) { return (g % 2 ? 98 : -98) * i; });

  run(e, "chosen", [](const group &g, int *out) {
    mine a = numbered(g, 2), b = numbered(g, 100), *chosen = &a;
    g.parallel_for_work_item([&](item it) {
      if (it.get_local_id(0) == 3 && g.get_group_id(0) == 1) chosen = &b;
    });
    auto bump = [&](item it) { (*chosen)(it) += 1; };
    g.parallel_for_work_item(bump);
    g.parallel_for_work_item(bump);
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = a(it) - b(it); });
  }, [](int g, int i) { return -98 * i + (g == 1 ? -2 : 2); });

  run(e, "view", [](const group &g, int *out) {
    mine a = numbered(g, 2);
    view v{a, {}};
    g.parallel_for_work_item([&](item it) { v.posted[it.get_local_id(0)] = ++v.own(it); });
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = 100 * a(it) + v.posted[L - 1 - it.get_local_id(0)]; });
  }, [](int, int i) { return 100 * (2 * i + 1) + 2 * (L - 1 - i) + 1; });

  run(e, "large", [](const group &g, int *out) {
    sycl::private_memory<row> a(g), b(g);
    g.parallel_for_work_item([&](item it) {
      for (int k = 0; k < 80; ++k) a(it).values[k] = k * it.get_local_id(0), b(it).values[k] = 0;
    });
    std::swap(a, b);
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = b(it).values[it.get_global_id(0)]; });
  }, [](int g, int i) { return (g * L + i) * i; });

  run(e, "enclosed", [](const group &g, int *out) {
    state s{{}, numbered(g, 2)}, t{{}, numbered(g, 100)};
    g.parallel_for_work_item([&](item it) { s.posted[it.get_local_id(0)] = 1000 * it.get_local_id(0); });
    state *from = &s, *to = &t;
    if (g.get_group_id(0) == 1) std::swap(from, to);
    *to = std::move(*from);
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = to->own(it) + to->posted[L - 1 - it.get_local_id(0)]; });
  }, [](int g, int i) { return g == 1 ? 100 * i : 2 * i + 1000 * (L - 1 - i); });

  run(e, "swapped", [](const group &g, int *out) {
    state s{{}, numbered(g, 2)}, t{{}, numbered(g, 100)};
    g.parallel_for_work_item([&](item it) { s.posted[it.get_local_id(0)] = 1000 * it.get_local_id(0); });
    std::swap(s, t);
    mine taken = std::move(s.own);
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = taken(it) + t.own(it) + t.posted[L - 1 - it.get_local_id(0)]; });
  }, [](int, int i) { return 102 * i + 1000 * (L - 1 - i); });

  run(e, "self", [](const group &g, int *out) {
    sycl::private_memory<int *> where(g);
    mine a = numbered(g, 2);
    int tile[L];
    g.parallel_for_work_item([&](item it) { where(it) = it.get_local_id(0) % 2 ? &a(it) : &tile[it.get_local_id(0)]; });
    g.parallel_for_work_item([&](item it) { *where(it) = 7 + it.get_local_id(0); });
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = a(it) + 100 * tile[(it.get_local_id(0) / 2 * 2 + 2) % L]; });
  }, [](int, int i) { return (i % 2 ? 7 + i : 2 * i) + 100 * (7 + (i / 2 * 2 + 2) % L); });
  return check::pass();
}
