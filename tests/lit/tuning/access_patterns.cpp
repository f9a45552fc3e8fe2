// What becomes of loads and stores whose lanes are not simply adjacent.
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v4 --group-size=16 | FileCheck %s
#include <sycl_lower.hpp>
#define EACH_ITEM(...) g.parallel_for_work_item([&](sycl::h_item<1> it) { int i = it.get_global_id(0); __VA_ARGS__; })

// The fields of a struct share whole vectors.
// CHECK-LABEL: define {{.*}} @fields__16x1x1(
// CHECK-COUNT-2: load <16 x float>
// CHECK-NOT: {{load|masked}}
// CHECK-COUNT-2: store <16 x float>
SYCL_LOWER_KERNEL void fields(sycl::group<1> g, const sycl::float2 *in, sycl::float2 *out) {
  EACH_ITEM(sycl::float2 v = in[i]; out[i] = {v.x() * v.y(), v.x() - v.y()});
}

// A store of one field leaves the other alone.
// CHECK-LABEL: define {{.*}} @one_field__16x1x1(
// CHECK-COUNT-2: call void @llvm.masked.store.v16f32
SYCL_LOWER_KERNEL void one_field(sycl::group<1> g, sycl::float2 *out) { EACH_ITEM(out[i].x() = i); }

// A clamped index is tested, and gathered only at an edge.
// CHECK-LABEL: define {{.*}} @clamped__16x1x1(
// CHECK-DAG: load <16 x float>
// CHECK-DAG: call {{.*}} @llvm.masked.gather
SYCL_LOWER_KERNEL void clamped(sycl::group<1> g, const float *in, float *out, int n) {
  EACH_ITEM(out[i] = in[sycl::clamp(i - 1, 0, n - 1)]);
}

// One that comes from data is not.
// CHECK-LABEL: define {{.*}} @indirect__16x1x1(
// CHECK-NOT: load <16 x float>
// CHECK: call {{.*}} @llvm.masked.gather
// CHECK-NOT: load <16 x float>
// CHECK: ret void
SYCL_LOWER_KERNEL void indirect(sycl::group<1> g, const float *in, const int *at, float *out) {
  EACH_ITEM(out[i] = in[at[i]]);
}
