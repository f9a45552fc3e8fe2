// Where the runtime passes room for a report, a failed assertion writes into it. Elsewhere the parameters stay as they are.
// RUN: %python %S/Inputs/print_after.py %s cl takes_report | FileCheck %s
// RUN: sycl-lower %s --emit=cl | FileCheck %s --check-prefix=PLAIN

// CHECK-LABEL: Dump After add-report
// CHECK: assertion `in[it.get_global_id(0)] > 0` failed
// CHECK: define spir_kernel void @positive(ptr addrspace(1) %in, ptr addrspace(1) %report)
// CHECK: atomicrmw xchg ptr addrspace(1) %report, i32 1

// PLAIN: kernel void positive({{[^,]*}} *in)
// PLAIN: printf(
#include <sycl_lower.hpp>
#include <cassert>

SYCL_LOWER_KERNEL void positive(sycl::nd_item<1> it, const int *in) { assert(in[it.get_global_id(0)] > 0); }
