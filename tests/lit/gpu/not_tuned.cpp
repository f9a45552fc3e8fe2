// A thread gets several items only where that is estimated to pay, or a schedule asks for it.
// RUN: sycl-lower %s --device=gpu --group-size=256 --remarks --disable-output 2>&1 | FileCheck %s
// RUN: sycl-lower %s --device=gpu --group-size=256 --schedule=lanes=2 --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=ASKED
// RUN: sycl-lower %s --device=gpu --group-size=256 --schedule=lanes=1 -o - | not grep sycl-lower-entry-of
// RUN: sycl-lower %s --device=gpu --remarks --disable-output 2>&1 | FileCheck %s --check-prefix=SIZE
// Nor is a kernel tuned twice for one size.
// RUN: sycl-lower %s --device=gpu --group-size=256 -o - | sycl-lower --device=gpu --group-size=256 --remarks --disable-output 2>&1 | not grep 'threads run'
#include <sycl_lower.hpp>

// SIZE: not tuned: a smaller launch needs a known group size

// CHECK: not_tuned.cpp:[[#@LINE+2]]: remark: not tuned: a thread with several items is estimated to be no faster
// ASKED: not_tuned.cpp:[[#@LINE+1]]: remark: 128 threads run a group
SYCL_LOWER_KERNEL void collatz(sycl::group<1> g, unsigned *steps) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    unsigned count = 0;
    for (size_t x = it.get_global_id(0) + 1; x > 1; x = x % 2 ? 3 * x + 1 : x / 2) ++count;
    steps[it.get_global_id(0)] = count;
  });
}

// CHECK: not_tuned.cpp:[[#@LINE+1]]: remark: {{[0-9]+}} threads run a group
SYCL_LOWER_KERNEL void invert(sycl::group<1> g, unsigned char *bytes) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) { bytes[it.get_global_id(0)] ^= 255; });
}

// Its loop is short, but a warp would wait for the slowest of more items.
// CHECK: not_tuned.cpp:[[#@LINE+1]]: remark: not tuned: a thread with several items is estimated to be no faster
SYCL_LOWER_KERNEL void prefix(sycl::group<1> g, const char *text, const char *word, size_t length, int *found) {
  char tile[272];
  g.parallel_for_work_item(256 + length, [&](sycl::h_item<1> it) {
    tile[it.get_local_id(0)] = text[256 * g.get_group_id(0) + it.get_local_id(0)];
  });
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    size_t same = 0;
    while (same < length && tile[it.get_local_id(0) + same] == word[same]) ++same;
    if (same == length) *found = 1;
  });
}
