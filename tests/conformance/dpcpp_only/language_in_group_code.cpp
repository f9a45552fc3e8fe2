// Every kind of C++ variable in group code is shared: bindings, lists, unions, bit-fields, parameters and results.
#include "launch.hpp"
#include <initializer_list>
using namespace check;

struct row {
  int at[L];
};
struct flags {
  unsigned low : 4, high : 4;
};

row numbered(const group &g, int factor) {
  row made;
  g.parallel_for_work_item([&](item it) { made.at[it.get_local_id(0)] = factor * it.get_local_id(0); });
  return made;
}

int sum_after_doubling(group g, row copy) {
  g.parallel_for_work_item([&](item it) { copy.at[it.get_local_id(0)] *= 2; });
  int sum = 0;
  for (int value : copy.at) sum += value;
  return sum;
}

template <int Depth> void halve(const group &g, int *tile) {
  int mine = Depth;
  g.parallel_for_work_item(sycl::range<1>(1 << Depth), [&](item it) {
    tile[it.get_local_id(0)] += tile[it.get_local_id(0) + (1 << Depth)];
    if (it.get_local_id(0) == 0) mine += 1;
  });
  if constexpr (Depth > 0) halve<Depth - 1>(g, tile);
  tile[0] += 1000 * mine;
}

int main() {
  env e;
  int *out = e.output(N);
  launch(e, [=](auto g) {
    const row &kept = numbered(g, 3);
    auto [first, second] = std::pair<int, int>(sum_after_doubling(g, kept), g.get_group_id(0));
    const int table[] = {second, 20, 30};
    int listed = 0, &alias = first;
    for (int k : {1, 2}) g.parallel_for_work_item(sycl::range<1>(1), [&, k](item) { listed += table[k], ++alias; });
    g.parallel_for_work_item([&, sum = first + listed](item it) {
      out[it.get_global_id(0)] = sum + table[0] + kept.at[L - 1 - it.get_local_id(0)];
    });
  });
  grid("bindings", out, G, L, [](int g, int i) { return 3 * L * (L - 1) + 52 + g + 3 * (L - 1 - i); });

  launch(e, [=](group g) {
    union {
      unsigned word;
      unsigned char bytes[4];
    } pun = {0};
    flags f = {1, 2};
    alignas(64) char aligned[3];
    int calls = 0;
    auto count = [&](int amount) { return add(calls, amount); };
    count(100);
    g.parallel_for_work_item(sycl::range<1>(4), [&](item it) {
      pun.bytes[it.get_local_id(0)] = it.get_local_id(0) == 1;
      if (it.get_local_id(0) == 2) f.high = 9, aligned[0] = 1;
      count(1);
    });
    f.low += reinterpret_cast<std::uintptr_t>(aligned) % 64 + aligned[0];
    g.parallel_for_work_item([=](item it) { out[it.get_global_id(0)] = pun.word + f.low + f.high + calls; });
  });
  grid("layouts", out, G, L, [](int, int) { return 256 + 2 + 9 + 104; });

  launch(e, [=](group g) {
    int tile[32];
    g.parallel_for_work_item(sycl::range<1>(32), [&](item it) { tile[it.get_local_id(0)] = it.get_local_id(0); });
    halve<4>(g, tile);
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = tile[0]; });
  });
  grid("recursive template", out, G, L, [](int, int) { return 496 + 15000; });

  // All items must see one address for each node.
  launch(e, [=](group g) {
    struct node {
      node *next;
      int value;
    } nodes[L], last = {nullptr, 100};
    g.parallel_for_work_item([&](item it) {
      int i = it.get_local_id(0);
      nodes[i] = {i + 1 < L ? &nodes[i + 1] : &last, i};
    });
    last.value += g.get_group_id(0);
    g.parallel_for_work_item([&](item it) {
      int sum = 0;
      for (node *at = &nodes[it.get_local_id(0)]; at; at = at->next) sum += at->value;
      out[it.get_global_id(0)] = sum;
    });
  });
  grid("list", out, G, L, [](int g, int i) { return 100 + g + (L - 1 + i) * (L - i) / 2; });
  return pass();
}
