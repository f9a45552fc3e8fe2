// In DPC++, sycl::plus is std::plus, so programs pass either. This follows the standard library's configuration.
#pragma once
#include "operation.hpp"

#define SYCL_LOWER_EACH(apply)                                                                                         \
  apply(plus) apply(multiplies) apply(bit_and) apply(bit_or) apply(bit_xor) apply(logical_and) apply(logical_or)
#define SYCL_LOWER_DECLARE(name) template <class> struct name;
#define SYCL_LOWER_KNOW_STANDARD(name) SYCL_LOWER_KNOW(std, name)

extern "C++" {
namespace std {
#ifdef _LIBCPP_ABI_NAMESPACE
inline namespace _LIBCPP_ABI_NAMESPACE {
SYCL_LOWER_EACH(SYCL_LOWER_DECLARE)
}
#else
SYCL_LOWER_EACH(SYCL_LOWER_DECLARE)
#endif
} // namespace std

SYCL_LOWER_EACH(SYCL_LOWER_KNOW_STANDARD)
}

#undef SYCL_LOWER_KNOW_STANDARD
#undef SYCL_LOWER_DECLARE
#undef SYCL_LOWER_EACH
