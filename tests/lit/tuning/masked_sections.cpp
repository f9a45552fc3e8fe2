// The masked copies of branches and loops, on a CPU without gathers.
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v3 --schedule='lanes=8 rows=1' --group-size=8 | FileCheck %s
#include <sycl_lower.hpp>
#define EACH_ITEM(...) g.parallel_for_work_item([&](sycl::h_item<1> it) { size_t l = it.get_local_id(0); __VA_ARGS__; })

// Nested branches on data need no test if all that they touch is a group array. An index that no lane may want is clamped.
// CHECK-LABEL: define {{.*}} @nested__8x1x1(
// CHECK-NOT: br
// CHECK: call i64 @llvm.umin
// CHECK-NOT: br
// CHECK: ret void
SYCL_LOWER_KERNEL void nested(sycl::group<1> g, int *data, size_t far) {
  int tile[8];
  EACH_ITEM(tile[l] = data[l]);
  EACH_ITEM(if (int own = data[l]; own > 0 && tile[l + far] < own) data[l] = 0);
}

// An address that all lanes have used needs no clamp.
// CHECK-LABEL: define {{.*}} @used_before__8x1x1(
// CHECK-NOT: @llvm.umin
// CHECK: ret void
SYCL_LOWER_KERNEL void used_before(sycl::group<1> g, int *data, size_t far) {
  int tile[16];
  EACH_ITEM(tile[l] = tile[l + 8] = data[l]);
  EACH_ITEM(if (tile[l + far] < 0) tile[l + far] = 0);
  EACH_ITEM(data[l] = tile[l]);
}

// Idle lanes may divide by a constant.
// CHECK-LABEL: define {{.*}} @constant_divisor__8x1x1(
// CHECK: sdiv <8 x i32> %{{.*}}, splat (i32 7)
SYCL_LOWER_KERNEL void constant_divisor(sycl::group<1> g, int *data) { EACH_ITEM(if (data[l] & 1) data[l] /= 7); }

// They read a group array's margin, so the lanes need no shuffles to fill them.
// CHECK-LABEL: define {{.*}} @gather_from_tile__8x1x1(
// CHECK-NOT: shufflevector
// CHECK: ret void
SYCL_LOWER_KERNEL void gather_from_tile(sycl::group<1> g, int *data) {
  int tile[8];
  EACH_ITEM(tile[l] = data[l + 8]);
  EACH_ITEM(if (data[l] >= 0) data[l] = tile[data[l]]);
}

// CHECK-LABEL: define {{.*}} @gather_from_array__8x1x1(
// CHECK: shufflevector
SYCL_LOWER_KERNEL void gather_from_array(sycl::group<1> g, int *data, const int *table) {
  EACH_ITEM(if (data[l] >= 0) data[l] = table[data[l]]);
}

// A loop that its lanes leave together ends by its own test.
// CHECK-LABEL: define {{.*}} @even_loop__8x1x1(
// CHECK: [[ENDS:%.*]] = icmp eq i32 %{{.*}}, %rounds
// CHECK-NEXT: br i1 [[ENDS]]
SYCL_LOWER_KERNEL void even_loop(sycl::group<1> g, float *data, int rounds) {
  EACH_ITEM(if (float x = data[l]; x > 0) {
    for (int k = 0; k < rounds; ++k) x = x * x + 1;
    data[l] = x;
  });
}

// CHECK-LABEL: define {{.*}} @uneven_loop__8x1x1(
// CHECK: fcmp {{.*}} <8 x float>
// CHECK: bitcast <8 x i1>
SYCL_LOWER_KERNEL void uneven_loop(sycl::group<1> g, float *data) {
  EACH_ITEM(float x = data[l]; while (x < 99) x = x * x + 1; data[l] = x);
}
