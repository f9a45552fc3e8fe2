// REQUIRES: clang
// RUN: %clang -fsycl -fsycl-device-only -O2 -Xclang -disable-llvm-passes -Wall -Wextra -Werror -I %include %s -o - | sycl-lower | grep -v "#dbg" | FileCheck %s
// RUN: %clang -fsycl -fsycl-device-only -O0 -g -I %include %s -o - | sycl-lower | grep -v "#dbg" | FileCheck %s
// RUN: %clang -cc1 -fsycl-is-device -triple spir -emit-llvm -I %include %s -o - | sycl-lower | grep -v "#dbg" | FileCheck %s
// RUN: %clang -fsycl -fsycl-device-only -O2 -I %include %s -o - | not sycl-lower 2>&1 | FileCheck %s --check-prefix=OPTIMISED
// OPTIMISED: error: this hierarchical kernel has already been optimised
// OPTIMISED-NEXT: remedy: compile with -Xclang -disable-llvm-passes
#include <sycl_lower.hpp>

// CHECK-NOT: define
// CHECK: define spir_kernel void @swap_ends(ptr addrspace(1)
// CHECK-NOT: addrspace(4)
// CHECK: call {{.*}}ControlBarrier
// CHECK-NOT: {{call .*ControlBarrier|define|addrspace\(4\)}}
// CHECK: define spir_kernel void @entry(ptr addrspace(1) {{[^,]*}}, i32 {{[^,]*}})
// CHECK-NOT: {{alloca|addrspace\(4\)|define}}
SYCL_LOWER_KERNEL void swap_ends(const sycl::group<1> &g, sycl::accessor<int> data) {
  int tile[8];
  g.parallel_for_work_item([&](sycl::h_item<1> it) { tile[7 - it.get_local_id(0)] = data[it.get_global_id()]; });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { data[it.get_global_id()] = tile[it.get_local_id(0)]; });
}

template <class Name, class F> [[clang::sycl_kernel_entry_point(Name)]] void own_template(F body) { body(); }

void host(int *out, int value) {
  own_template<class entry>([=] { *out = value; });
}
