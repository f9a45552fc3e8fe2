// A loop is unrolled fully if its counter halves, but not if some other value does.
// REQUIRES: clang
// RUN: %clang -fsycl -fsycl-device-only -O2 -Xclang -disable-llvm-passes -I %include %s -o %t.bc -DLOOP="int n = 64; n; n >>= 1"
// RUN: sycl-lower %t.bc --device=gpu --group-size=128 | FileCheck %s --check-prefix=HALVES
// RUN: %clang -fsycl -fsycl-device-only -O2 -Xclang -disable-llvm-passes -I %include %s -o %t.bc -DLOOP="int r = 0, n = 0; r < 300; ++r, n = (n + in[r]) >> 1"
// RUN: sycl-lower %t.bc --device=gpu --group-size=128 | FileCheck %s --check-prefix=COUNTS
#include <sycl_lower.hpp>

// HALVES:       define {{.*}} @k__128x1x1(
// HALVES-COUNT-7: call {{.*}}ControlBarrier
// COUNTS:       define {{.*}} @k__128x1x1(
// COUNTS-COUNT-2: call {{.*}}ControlBarrier
// COUNTS-NOT:   call {{.*}}ControlBarrier
SYCL_LOWER_KERNEL void k(sycl::group<1> g, const int *in, int *out) {
  for (LOOP) g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_local_id(0) + (n & 1)] += n; });
}
