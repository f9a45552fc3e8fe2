// Lanes follow the target's width, and a schedule overrides them. Only a native target gets masked accesses.
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v4 --group-size=64 | FileCheck %s -DLANES=32 --check-prefixes=CHECK,MASKED
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v2 --group-size=64 | FileCheck %s -DLANES=8 --check-prefixes=CHECK,MASKED
// RUN: sycl-lower %s --device=cpu --schedule=lanes=4 --group-size=64 | FileCheck %s -DLANES=4 --implicit-check-not=llvm.masked
// RUN: not sycl-lower %s --device=cpu --schedule=lanes=3 --group-size=64 2>&1 | FileCheck %s --check-prefix=BAD
#include <sycl_lower.hpp>

// CHECK-LABEL: define {{.*}} @scale__64x1x1(
// CHECK-DAG: store <[[LANES]] x float>
// MASKED-DAG: call void @llvm.masked.store.v[[LANES]]f32
// CHECK: "sycl-lower-schedule"="lanes=[[LANES]] rows=1
// BAD: error: a schedule has no choice 'lanes=3'
// BAD: remedy: choose from lanes=1|2|4|8|16|32|64
SYCL_LOWER_KERNEL void scale(sycl::group<1> g, float *data, size_t n) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    if (size_t i = it.get_global_id(0); i < n) data[i] *= 3;
  });
}
