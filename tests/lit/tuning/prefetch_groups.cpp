// The rows of a later tile are prefetched. A plain stream is left to the CPU.
// RUN: sycl-lower %s -DDIMENSIONS=2 --device=cpu --cpu=x86-64-v3 --group-size=16,16 | FileCheck %s
// RUN: sycl-lower %s -DDIMENSIONS=2 --device=cpu --cpu=x86-64-v3 --group-size=16,16 --schedule=prefetch=0 | FileCheck %s --check-prefix=NONE
// RUN: sycl-lower %s -DDIMENSIONS=1 --device=cpu --cpu=x86-64-v3 --group-size=256 | FileCheck %s --check-prefix=NONE
#include <sycl_lower.hpp>

// CHECK: call void @llvm.prefetch{{.*}}, i32 0, i32 2, i32 1)
// NONE: store <{{[0-9]+}} x float>
// NONE-NOT: llvm.prefetch
SYCL_LOWER_KERNEL void scale(sycl::group<DIMENSIONS> g, sycl::accessor<float, DIMENSIONS> data) {
  g.parallel_for_work_item([&](sycl::h_item<DIMENSIONS> it) { data[it.get_global_id()] *= 3; });
}
