// RUN: sycl-lower %s --emit=cl --no-workarounds | FileCheck %s --check-prefix=ALONE
// RUN: sycl-lower %s --emit=ptx | FileCheck %s --check-prefix=WARPS
// RUN: not sycl-lower %s -DSIZE=16 --emit=ptx 2>&1 | FileCheck %s --check-prefix=REFUSED
#include <sycl_lower.hpp>

#ifdef SIZE
[[sycl::reqd_sub_group_size(SIZE)]]
#endif
SYCL_LOWER_KERNEL void k(sycl::nd_item<1> it, int *data) {
  data[0] = it.get_sub_group().get_max_local_range()[0];
  data[1] = sycl::shift_group_left(it.get_sub_group(), data[it.get_global_id(0)]);
}

// ALONE: = 1u;
// ALONE-NOT: shuffle
// WARPS: shfl.sync.idx
// REFUSED: error: the kernel requires sub-groups of 16 items; here they have 32
