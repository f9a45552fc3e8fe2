// Each field of a group array gets an array of its own, unless an address in it is kept.
// RUN: sycl-lower %s --device=cpu --cpu=x86-64-v3 --group-size=64 --schedule='lanes=8 registers=0' | FileCheck %s
// RUN: sycl-lower %s -DKEPT --device=cpu --cpu=x86-64-v3 --group-size=64 --schedule='lanes=8 registers=0' | FileCheck %s --check-prefix=WHOLE
#include <sycl_lower.hpp>

struct Entry { float value; short key; };

// CHECK-DAG: @tile.{{.*}}0 = internal addrspace(3) global [512 x i8]
// CHECK-DAG: @tile.{{.*}}4 = internal addrspace(3) global [384 x i8]
// CHECK: define {{.*}} @shift__64x1x1(
// CHECK: store <8 x i16> {{.*}} addrspace(3)
// WHOLE: global [768 x i8]
// WHOLE-NOT: global [384 x i8]
SYCL_LOWER_KERNEL void shift(sycl::group<1> g, const float *values, const short *keys, float *out, size_t *address) {
  Entry tile[64];
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    size_t l = it.get_local_id(0);
    tile[l].value = values[l], tile[l].key = keys[l];
  });
#ifdef KEPT
  *address = size_t(tile);
#endif
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    const Entry &other = tile[63 - it.get_local_id(0)];
    out[it.get_local_id(0)] = other.value * other.key;
  });
}
