// A checked build marks divisors, accesses and the edges of regions, and then calls their routines. No other build does.
// RUN: %python %S/Inputs/print_after.py %s native is_checked | FileCheck %s
// RUN: %python %S/Inputs/print_after.py %s native | FileCheck %s --check-prefix=PLAIN

// CHECK-LABEL: Dump After hide-from-optimiser
// CHECK: [[HIDDEN:%[0-9]+]] = call {{.*}} @sycl.check.divisor.i32(
// CHECK-NEXT: sdiv i32 100, [[HIDDEN]]

// CHECK-LABEL: Dump After prepare-checks
// CHECK: call {{.*}}ControlBarrier
// CHECK-NEXT: call void @divide.region(
// CHECK-NEXT: call {{.*}}ControlBarrier

// CHECK-LABEL: Dump After instrument-kernel
// CHECK: define spir_kernel void @divide({{.*}} %checks)
// CHECK: call void @sycl.check.forbid(
// CHECK: [[QUOTIENT:%[0-9]+]] = sdiv i32 100
// CHECK: call void @sycl.check.access.0({{.*}}, i32 [[QUOTIENT]])
// CHECK: store i32 [[QUOTIENT]]

// CHECK-LABEL: Dump After expand-checks
// CHECK: [[FAULT:%[0-9]+]] = call i1 @sycl.routine.access(
// CHECK-NEXT: br i1 [[FAULT]]
// CHECK: call void @sycl.failure(

// PLAIN-LABEL: Dump After prepare-checks
// PLAIN-NOT: call {{.*}}{{ControlBarrier|sycl.check|sycl.routine}}
// PLAIN: Dump After adapt-to-processor
#include <sycl_lower.hpp>

SYCL_LOWER_KERNEL void divide(sycl::group<1> g, int *out, int divisor) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] = 100 / divisor; });
}
