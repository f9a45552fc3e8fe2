// The standard header, without the inline strchr and kin of glibc: they would hide those of sycl_lower/c_library.hpp.
#pragma clang system_header
#pragma push_macro("__OPTIMIZE__")
#ifdef __SYCL_DEVICE_ONLY__
#undef __OPTIMIZE__
#include "sycl_lower/c_library.hpp"
#endif
#include_next <string.h>
#pragma pop_macro("__OPTIMIZE__")
