// A short branch on data needs no test of its mask. One that could divide by zero keeps it.
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v4 --group-size=16 | FileCheck %s
#include <sycl_lower.hpp>

// CHECK-LABEL: define {{.*}} @positive__16x1x1(
// CHECK-NOT: br
// CHECK: call void @llvm.masked.store
// CHECK-NEXT: ret void
SYCL_LOWER_KERNEL void positive(sycl::group<1> g, const int *in, int *out) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    if (size_t i = it.get_global_id(0); in[i] > 0) out[i] = 2 * in[i];
  });
}

// CHECK-LABEL: define {{.*}} @quotient__16x1x1(
// CHECK: br i1
// CHECK: sdiv
SYCL_LOWER_KERNEL void quotient(sycl::group<1> g, const int *in, int *out, int a, int b) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    if (size_t i = it.get_global_id(0); in[i] > 0) out[i] = a / b;
  });
}

// A group's flag is written back if no lane sets it.
// CHECK-LABEL: define {{.*}} @any_positive__16x1x1(
// CHECK-NOT: br
// CHECK: ret void
SYCL_LOWER_KERNEL void any_positive(sycl::group<1> g, const int *in, int *out) {
  int found = 0;
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    if (in[it.get_global_id(0)] > 0) found = 1;
  });
  out[g.get_group_id(0)] = found;
}

// Other groups may be setting one in global memory.
// CHECK-LABEL: define {{.*}} @any_group__16x1x1(
// CHECK: br i1
SYCL_LOWER_KERNEL void any_group(sycl::group<1> g, const int *in, int *found) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    if (in[it.get_global_id(0)] > 0) *found = 1;
  });
}
