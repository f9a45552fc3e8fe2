// A stream prints once from group code and once for each item from a region, however it is captured.
#include "launch.hpp"
using namespace check;
using std::to_string;

template <class F> void with_stream(env &e, const char *what, F make_kernel, std::vector<std::string> want) {
  auto submit = [&](sycl::handler &h) { launch(h, make_kernel(sycl::stream(8192, 128, h))); };
  prints(what, [&] { e.q.submit(submit).wait(); }, want);
}

std::vector<std::string> lines(int groups, int items) {
  std::vector<std::string> all;
  for (int g = 0; g < groups; ++g) all.push_back("group " + to_string(g));
  for (int i = 0; i < items; ++i) all.push_back("item " + to_string(i));
  return all;
}

struct point {
  int x, y;
};
const sycl::stream &operator<<(const sycl::stream &os, point p) { return os << p.x << ',' << p.y; }

int main() {
  env e;
  with_stream(e, "by reference", [](sycl::stream os) { return [=](group g) {
    os << "group " << g.get_group_id(0) << sycl::endl;
    g.parallel_for_work_item([&](item it) { os << "item " << it.get_global_id(0) << sycl::endl; });
  }; }, lines(G, N));

  with_stream(e, "by value", [](sycl::stream os) { return [=](group g) {
    g.parallel_for_work_item([=](item it) { os << "item " << it.get_global_id(0) << "\n"; });
    os << "group " << g.get_group_id(0) << "\n";
  }; }, lines(G, N));

  with_stream(e, "in a large closure", [](sycl::stream os) { return [=](group g) {
    int ids[100];
    for (int i = 0; i < 100; ++i) ids[i] = g.get_group_id(0) * L + i;
    g.parallel_for_work_item([=](item it) { os << "item "; });
    g.parallel_for_work_item([=](item it) { os << ids[it.get_local_id(0)] << sycl::endl; });
  }; }, lines(0, N));

  with_stream(e, "manipulators", [](sycl::stream os) { return [=](group g) {
    if (g.get_group_id(0) != 1) return;
    int sum = 0;
    g.parallel_for_work_item(sycl::range<1>(1), [&](item) { sum = 255; });
    os << sycl::hex << sum << ' ' << sycl::dec << point{sum, 2} << ' ' << sycl::vec<int, 2>(3, sum) << sycl::endl;
    g.parallel_for_work_item(sycl::range<1>(2), [&](item it) {
      os << sycl::oct << sum + int(it.get_local_id(0)) << sycl::dec << sycl::endl;
    });
  }; }, {"ff 255,2 3, 255", "377", "400"});

  with_stream(e, "format of the group", [](sycl::stream os) { return [=](group g) {
    if (g.get_group_id(0) != 1) return;
    os << sycl::hex << sycl::setprecision(1) << "head" << sycl::endl;
    g.parallel_for_work_item(sycl::range<1>(3), [&](item it) { os << 10 + it.get_local_id(0) << ' ' << 0.5f << sycl::endl; });
  }; }, {"head", "a 0.5", "b 0.5", "c 0.5"});

  with_stream(e, "a copy that items format", [](sycl::stream os) { return [=](group g) {
    if (g.get_group_id(0) != 1) return;
    struct { int first; sycl::stream os; } copy{10, os};
    g.parallel_for_work_item(sycl::range<1>(3), [&](item it) {
      copy.os << (it.get_local_id(0) ? sycl::hex : sycl::oct) << copy.first + int(it.get_local_id(0)) << ' ';
    });
    g.parallel_for_work_item(sycl::range<1>(3), [&](item) { copy.os << 8 << sycl::endl; });
  }; }, {"12 10", "b 8", "c 8"});

  prints("a group", [&] { e.q.submit([&](sycl::handler &h) {
    sycl::stream os(1024, 72, h);
    h.parallel_for_work_group(sycl::range<1>(1), sycl::range<1>(1), [=](group g) {
      os << g << sycl::endl;
      g.parallel_for_work_item([&](item it) { os << it; }); // more than its buffer holds, so it is dropped
    });
  }).wait(); }, {"group(id: {0}, global_range: {1}, local_range: {1}, group_range: {1})"});
  return pass();
}
