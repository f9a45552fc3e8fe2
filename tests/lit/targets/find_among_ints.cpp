// libc++ searches ints with wmemchr. A load of a wchar_t there would let LLVM pass over the stores of those ints.
// RUN: sycl-lower %s --emit=ptx | FileCheck %s

#include <algorithm>
#include <sycl_lower.hpp>

// The store may change what is searched, so the load must follow it.
// CHECK: .entry found(
// CHECK: st.global.b32 [%{{.*}}], 7;
// CHECK: st.global.b32 [%{{.*}}], 8;
// CHECK: ld.global.b32
SYCL_LOWER_KERNEL void found(int *data, int *same, int *result) {
  *data = 7;
  *same = 8;
  *result = std::find(data, data + 1, 7) == data;
}
