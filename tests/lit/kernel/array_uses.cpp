// RUN: sycl-lower %s | FileCheck %s
#include <sycl_lower.hpp>

struct counted {
  int value;
  mutable int reads;
};

// CHECK: define spir_kernel void @k({{.*}} !kernel_arg_type_qual [[QUALIFIERS:![0-9]+]]
// CHECK: [[QUALIFIERS]] = !{!"", !"const", !"", !"const"}
SYCL_LOWER_KERNEL void k(sycl::group<1> g, const counted *written, const counted *read, const int *cast,
                         const int *plain) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    size_t i = it.get_global_id(0);
    written[i].reads = read[i].value;
    const_cast<int *>(cast)[i] = plain[i];
  });
}
