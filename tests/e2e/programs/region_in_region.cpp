#include <sycl/sycl.hpp>

void run(sycl::handler &h, int *out) {
  h.parallel_for_work_group(sycl::range<1>(2), sycl::range<1>(4), [=](sycl::group<1> g) {
    g.parallel_for_work_item([&](sycl::h_item<1>) {
      g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] = 1; });
    });
  });
}
