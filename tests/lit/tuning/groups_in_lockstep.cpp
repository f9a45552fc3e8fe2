// Where items reach across a group array, lanes hold groups.
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v4 --group-size=32 --remarks 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK <%t
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v4 --group-size=32 --schedule=batch=4 --remarks 2>&1 >/dev/null | FileCheck %s --check-prefix=ASKED
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v4 --group-size=32 --schedule=lanes=16 | FileCheck %s --check-prefix=NONE
// RUN: sycl-lower %s --device=cpu --group-size=32 --schedule=batch=4 | FileCheck %s --check-prefix=NONE
#include <sycl_lower.hpp>

// NONE: define {{.*}} @permutes__32x1x1(
// NONE-NOT: sycl-lower-rounds-up

inline void permute(sycl::group<1> g, float *data, int rounds) {
  float tile[2][32];
  g.parallel_for_work_item([&](sycl::h_item<1> it) { tile[0][it.get_local_id(0)] = data[it.get_global_id(0)]; });
  for (int round = 0; round < rounds; ++round)
    g.parallel_for_work_item([&](sycl::h_item<1> it) {
      int l = it.get_local_id(0);
      tile[~round & 1][l * 7 % 32] = tile[round & 1][l * round % 32] + tile[round & 1][l * l % 32];
    });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { data[it.get_global_id(0)] = tile[rounds & 1][it.get_local_id(0)]; });
}

// CHECK-LABEL: define {{.*}} @permutes__32x1x1(
// CHECK-NOT: gather
// CHECK: fadd <16 x float>
// CHECK-NOT: gather
// CHECK: ret void
// REMARK: runs 16 groups in lockstep, {{.*}} batch=16' [coarsen]
// ASKED: runs 4 groups in lockstep
SYCL_LOWER_KERNEL void permutes(sycl::group<1> g, float *data, int rounds) { permute(g, data, rounds); }

// REMARK: runs the whole group
// ASKED: runs 4 groups in lockstep
SYCL_LOWER_KERNEL void streams(sycl::group<1> g, float *data) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) { data[it.get_global_id(0)] *= 2; });
}

// A spare lane would count too.
// REMARK: runs the whole group
// ASKED: runs the whole group
SYCL_LOWER_KERNEL void counts(sycl::group<1> g, float *data, int rounds, int *done) {
  permute(g, data, rounds);
  sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*done)++;
}

// CHECK: "sycl-lower-batch"="16" {{.*}} "sycl-lower-rounds-up"
