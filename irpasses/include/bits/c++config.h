// As ../__config, for libstdc++.
#pragma clang system_header
#ifdef __SYCL_DEVICE_ONLY__
#undef __cpp_exceptions
#endif
#include_next <bits/c++config.h>
#ifdef __SYCL_DEVICE_ONLY__
#include "../sycl_lower/c_library.hpp"
#include "../sycl_lower/standard_operations.hpp"
#endif
