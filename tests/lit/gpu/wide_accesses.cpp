// Neighbouring items' accesses become one, if a test finds it aligned. Items at the edge of the data go one by one.
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=4,run=4 -DSTRIDE=1 -o - | FileCheck %s
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=4,run=4 -DSTRIDE=2 -o - | FileCheck %s --check-prefix=APART --implicit-check-not='4 x float'
#include <sycl_lower.hpp>

// CHECK-LABEL: define {{.*}} @twice__128x1x1(
// CHECK-COUNT-1: icmp slt i32 %{{.*}}, %n
// CHECK-NOT: icmp slt i32 %{{.*}}, %n
// CHECK: ptrtoint ptr addrspace(1) %data
// CHECK: load <4 x float>, {{.*}} align 16
// CHECK-COUNT-4: load float, {{.*}} align 4
// CHECK: store <4 x float> {{.*}} align 16
// APART: define {{.*}} @twice__128x1x1(
SYCL_LOWER_KERNEL void twice(sycl::group<1> g, int n, float *data) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    int i = it.get_global_id(0);
    if (i < n) data[STRIDE * i] *= 2;
  });
}
