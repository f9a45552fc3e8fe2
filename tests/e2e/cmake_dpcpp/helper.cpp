// A group function that opens item regions, for a kernel in another file.
#include <sycl/sycl.hpp>

SYCL_EXTERNAL void reverse(sycl::group<1> g, int *values, int *calls) {
  int tile[16];
  ++calls[g.get_group_id(0)];
  g.parallel_for_work_item([&](sycl::h_item<1> it) { tile[it.get_local_id(0)] = values[it.get_global_id(0)]; });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { values[it.get_global_id(0)] = tile[15 - it.get_local_id(0)]; });
}
