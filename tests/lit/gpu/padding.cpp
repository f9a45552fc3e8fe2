// A tile that is read by columns gets gaps against bank conflicts. One that is read by rows needs none.
// RUN: sycl-lower %s --device=gpu --group-size=32,32 --schedule=lanes=4,rows=4 -DELEMENT='tile[x][y]' -o - | FileCheck %s --check-prefix=COLUMNS
// RUN: sycl-lower %s --device=gpu --group-size=32,32 --schedule=lanes=4,rows=4 -DELEMENT='tile[31 - y][x]' -o - | FileCheck %s --check-prefix=NONE
// RUN: sycl-lower %s --device=gpu --group-size=32,32 --schedule=lanes=4,rows=4 -DELEMENT='tile[x][y] + tile[0][n]' -o - | FileCheck %s --check-prefix=NONE
#include <sycl_lower.hpp>

// COLUMNS: addrspace(3) global [4608 x i8]
// NONE: addrspace(3) global [4096 x i8]
SYCL_LOWER_KERNEL void turn(sycl::group<2> g, int n, float *data) {
  float tile[32][32], *own = data + 1024 * g.get_group_linear_id();
  g.parallel_for_work_item([&](sycl::h_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    tile[y][x] = own[32 * y + x];
  });
  g.parallel_for_work_item([&](sycl::h_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    own[32 * y + x] = ELEMENT;
  });
}
