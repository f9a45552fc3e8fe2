// DPC++ alone gets this kernel wrong: it shares the array between the items.
#include <sycl/sycl.hpp>

void add_local_ids(sycl::queue &q, int *values) {
  q.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(sycl::range<1>(4), sycl::range<1>(16), [=](sycl::group<1> g) {
      sycl::private_memory<int> ids[2] = {g, g};
      g.parallel_for_work_item([&](sycl::h_item<1> it) { ids[1](it) = it.get_local_id(0); });
      g.parallel_for_work_item([&](sycl::h_item<1> it) { values[it.get_global_id(0)] += 1000 * ids[1](it); });
    });
  }).wait();
}
