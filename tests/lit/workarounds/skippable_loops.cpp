// PoCL copies all that follows a loop of barriers that may be skipped, so it is given only a few of those.
// REQUIRES: clang
// RUN: %clang -x cl -target spir64 -O1 -c -emit-llvm %s -o - | sycl-lower --emit=cl --for-pocl | FileCheck %s

#define LOOP(n) for (uint left = counts[n]; left; --left) out[get_local_id(0)] += left, barrier(CLK_GLOBAL_MEM_FENCE);

// CHECK-LABEL: void three(
// CHECK-NOT:   switch
kernel void three(global uint *out, constant uint *counts) { LOOP(0) LOOP(1) LOOP(2) }

// CHECK-LABEL: void four(
// CHECK:       switch
kernel void four(global uint *out, constant uint *counts) { LOOP(0) LOOP(1) LOOP(2) LOOP(3) }
