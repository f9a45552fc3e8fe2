// As ../__config, for libstdc++.
#pragma clang system_header
#ifdef __SYCL_DEVICE_ONLY__
#undef __cpp_exceptions
#include "../sycl_lower/c_library.hpp"
#endif
#include_next <bits/c++config.h>
