// Tuning pads a variable, unless that could take the kernel past a device's limit.
// REQUIRES: clang
// RUN: %clang -fsycl -fsycl-device-only -O2 -Xclang -disable-llvm-passes -I %include %s -o - -DN=8000 | sycl-lower --device=cpu | FileCheck %s --check-prefix=ROOM
// RUN: %clang -fsycl -fsycl-device-only -O2 -Xclang -disable-llvm-passes -I %include %s -o - -DN=8192 | sycl-lower --device=cpu | FileCheck %s --check-prefix=FULL
#include <sycl_lower.hpp>

// ROOM:     addrspace(3) global [32256 x i8]
// FULL:     addrspace(3) global [8192 x i32]
// FULL-NOT: addrspace(3) global
SYCL_LOWER_KERNEL void k(sycl::group<1> g, const int *in, int *out) {
  int tile[N];
  g.parallel_for_work_item(sycl::range<1>(N), [&](sycl::h_item<1> it) { tile[it.get_local_id(0)] = in[it.get_local_id(0)]; });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_local_id(0)] = tile[N - 1 - it.get_local_id(0)]; });
}
