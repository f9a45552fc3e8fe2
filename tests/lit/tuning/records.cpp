// A lane loads a record's neighbouring fields at once. Fields with a gap between them are gathered.
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v4 --group-size=16 --schedule=lanes=16 | FileCheck %s
#include <sycl_lower.hpp>

struct Point { float x, y, z, w; };

// CHECK-LABEL: define {{.*}} @whole__16x1x1(
// CHECK-NOT: gather
// CHECK-COUNT-16: load <4 x float>
// CHECK-NOT: gather
// CHECK: ret void
SYCL_LOWER_KERNEL void whole(sycl::group<1> g, const Point *points, const int *order, float *out) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    const Point &p = points[order[it.get_global_id(0)]];
    out[it.get_global_id(0)] = p.x * p.y - p.z * p.w;
  });
}

// CHECK-LABEL: define {{.*}} @apart__16x1x1(
// CHECK-COUNT-2: call {{.*}} @llvm.masked.gather
SYCL_LOWER_KERNEL void apart(sycl::group<1> g, const Point *points, const int *order, float *out) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    const Point &p = points[order[it.get_global_id(0)]];
    out[it.get_global_id(0)] = p.x * p.z;
  });
}
