// RUN: sycl-lower %s --for-pocl | FileCheck %s --check-prefix=POCL --implicit-check-not="call {{.*}}__spirv_Group"
// RUN: sycl-lower %s | FileCheck %s --check-prefix=UNKNOWN
#include <sycl_lower.hpp>

// POCL: call {{.*}}ControlBarrier
// UNKNOWN: call {{.*}}__spirv_GroupIAdd
// UNKNOWN: call {{.*}}__spirv_GroupNonUniformShuffle
SYCL_LOWER_KERNEL void k(sycl::nd_item<1> it, int *data) {
  int sum = sycl::reduce_over_group(it.get_group(), data[it.get_global_id(0)], sycl::plus<>());
  data[it.get_global_id(0)] = sycl::shift_group_left(it.get_sub_group(), sum);
}
