// RUN: sycl-lower %s --for-pocl --emit=spirv --device=cpu --group-size=8 --remarks -o %t 2>&1 | FileCheck %s --check-prefix=POCL
// RUN: sycl-lower %s | FileCheck %s --check-prefix=UNKNOWN
#include <sycl_lower.hpp>

// POCL: entry point for groups of 8: loops replace
// UNKNOWN: call {{.*}}__spirv_GroupIAdd
// UNKNOWN: call {{.*}}__spirv_GroupNonUniformShuffle
SYCL_LOWER_KERNEL void k(sycl::nd_item<1> it, int *data) {
  int sum = sycl::reduce_over_group(it.get_group(), data[it.get_global_id(0)], sycl::plus<>());
  data[it.get_global_id(0)] = sycl::shift_group_left(it.get_sub_group(), sum);
}
