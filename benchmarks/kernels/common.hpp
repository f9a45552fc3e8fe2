// Lets one kernel source serve two compilers.
//
//   HIERARCHICAL(name, dimensions, parameters...) { group code, with the group as `g` } END
//
// For DPC++ the braces become the lambda of parallel_for_work_group; for stock clang, the body of a kernel function.
#pragma once

#ifdef __INTEL_LLVM_COMPILER
#include "host.hpp"
#else
#include <sycl_lower.hpp>
#define HIERARCHICAL(name, dimensions, ...) SYCL_LOWER_KERNEL void name(sycl::group<dimensions> g, __VA_ARGS__)
#define END
#endif

using namespace sycl;

constexpr size_t L = 256, T = 16;  // the usual group sizes: L, or T by T
