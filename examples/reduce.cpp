// Sums an array, one partial sum for each group.
#include <sycl_lower.hpp>

constexpr size_t GroupSize = 256;

SYCL_LOWER_KERNEL void reduce(sycl::group<1> g, const float *in, float *out, size_t count) {
  float sums[GroupSize]; // one array for the group: its items share it
  g.parallel_for_work_item(sycl::range<1>(GroupSize), [&](sycl::h_item<1> it) {
    size_t i = g.get_group_id(0) * GroupSize + it.get_local_id(0);
    sums[it.get_local_id(0)] = i < count ? in[i] : 0;
  });
  for (size_t half = GroupSize / 2; half > 0; half /= 2)
    g.parallel_for_work_item(sycl::range<1>(half), [&](sycl::h_item<1> it) {
      sums[it.get_local_id(0)] += sums[it.get_local_id(0) + half];
    });
  out[g.get_group_id(0)] = sums[0]; // group code runs once
}
