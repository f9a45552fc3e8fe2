// RUN: sycl-lower %s --passes=mark-annotations,wrap-kernels,outline-kernels,choose-scopes | FileCheck %s --implicit-check-not=in_group_code
#include <sycl_lower.hpp>

void as_group();
void as_item();

extern "C" void helper() {
  if (__sycl_lower_in_group_code()) as_group();
  else as_item();
}

// Group code keeps the original. Item regions and flat kernels share a copy.
SYCL_LOWER_KERNEL void hierarchical(sycl::group<1> g) {
  helper();
  g.parallel_for_work_item([](sycl::h_item<1>) { helper(); });
}
SYCL_LOWER_KERNEL void flat(sycl::nd_item<1>) { helper(); }

// CHECK-LABEL: define {{.*}} @{{.*}}hierarchical{{.*}}group
// CHECK: call {{.*}} @helper()
// CHECK-LABEL: define {{.*}} @helper()
// CHECK-NOT: as_item
// CHECK: call {{.*}}as_group
// CHECK-NOT: call {{.*}}as_item
// CHECK-LABEL: define {{.*}} @{{.*}}flat{{.*}}nd_item
// CHECK: call {{.*}} @helper.for_items()
// CHECK-LABEL: define {{.*}} @helper.for_items()
// CHECK-NOT: call {{.*}}as_group
// CHECK: call {{.*}}as_item
