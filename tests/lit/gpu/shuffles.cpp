// One warp runs a group. Elements at known indices pass by shuffles; at indices from data, they stay in local memory.
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=4,run=1 --for-nvidia -DPARTNER='l ^ 33' -o - | FileCheck %s --check-prefixes=CHECK,KNOWN
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=4,run=1 --for-nvidia -DPARTNER='in[l] & 127' -o - | FileCheck %s --check-prefixes=CHECK,DATA
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=4,run=1 -DPARTNER='l ^ 33' -o - | FileCheck %s --check-prefixes=CHECK,OTHER --implicit-check-not=nvvm
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=4,run=1 --for-nvidia -DPARTNER='l ^ 33' --emit=cl -o - | FileCheck %s --check-prefix=CL
// RUN: sycl-lower %s --device=gpu --group-size=128 --schedule=lanes=4,run=1 -DPARTNER='l ^ 33' --emit=ptx -o - | FileCheck %s --check-prefix=PTX
#include <sycl_lower.hpp>

// CHECK-LABEL: define {{.*}} @exchange__128x1x1(
// KNOWN-NOT: addrspace(3)
// KNOWN-COUNT-4: call i32 @llvm.nvvm.shfl.sync.idx.i32
// KNOWN-NOT: addrspace(3)
// DATA-NOT: shfl
// DATA: store i32 {{.*}} addrspace(3)
// DATA: @llvm.nvvm.bar.warp.sync
// DATA: load i32, ptr addrspace(3)
// OTHER: store i32 {{.*}} addrspace(3)
// OTHER: ControlBarrier
// OTHER: load i32, ptr addrspace(3)
// CHECK: {{^}}}
// CL: "shfl.sync.idx.b32 %0, %1, %2, %3, %4;"
// PTX: shfl.sync.idx.b32
SYCL_LOWER_KERNEL void exchange(sycl::group<1> g, const int *in, int *out) {
  int a[128];
  g.parallel_for_work_item([&](sycl::h_item<1> it) { a[it.get_local_id(0)] = in[it.get_global_id(0)]; });
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    int l = it.get_local_id(0);
    out[it.get_global_id(0)] = a[PARTNER];
  });
}
