// A kernel that records the line of its first check that fails.
#pragma once

#define CHECKED(name) SYCL_LOWER_KERNEL void name(int one, int *failed)
#define CHECK(...) *failed = *failed ? *failed : (__VA_ARGS__) ? 0 : __LINE__
