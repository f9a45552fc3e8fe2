// An item's vectors are split only where items run side by side.
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v4 --group-size=1 --schedule=batch=1 | FileCheck %s --check-prefix=ALONE
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v4 --group-size=16 --schedule=batch=1 | FileCheck %s --check-prefix=LANES
#include <sycl_lower.hpp>

typedef float four __attribute__((ext_vector_type(4)));

// ALONE-LABEL: define {{.*}} @square__1x1x1(
// ALONE: fmul <4 x float>
// LANES-LABEL: define {{.*}} @square__16x1x1(
// LANES-COUNT-4: fmul <16 x float>
SYCL_LOWER_KERNEL void square(sycl::group<1> g, four *data) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) { data[it.get_global_id(0)] *= data[it.get_global_id(0)]; });
}
