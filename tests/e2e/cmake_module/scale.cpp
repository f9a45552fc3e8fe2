#include "factor.hpp"
#include <sycl_lower.hpp>

SYCL_LOWER_KERNEL void scale(sycl::group<1> g, int *values) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    values[it.get_global_id(0)] = factor * values[it.get_global_id(0)] + OFFSET;
  });
}
