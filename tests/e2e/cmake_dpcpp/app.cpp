#include "check.hpp"

SYCL_EXTERNAL void reverse(sycl::group<1> g, int *values, int *calls);
void add_local_ids(sycl::queue &q, int *values);

int main() {
  check::env e;
  int *values = e.input(64, [](int i) { return i; }), *calls = e.zeros(4);
  e.q.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(sycl::range<1>(4), sycl::range<1>(16), [=](sycl::group<1> g) { reverse(g, values, calls); });
  }).wait();
  add_local_ids(e.q, values);
  check::grid("values", values, 4, 16, [](int g, int i) { return 16 * g + 15 - i + 1000 * i; });
  check::each("calls", calls, 4, [](int) { return 1; });
  return check::pass();
}
