// What a checked build is told of subscripts and logical items. Any other build compiles none of it.
#pragma once
#include "base.hpp"

#ifdef SYCL_LOWER_CHECK
namespace sycl {
inline namespace _V1 {
namespace detail {

// Gives the index. It is compared with the extent only if the element is then accessed.
[[gnu::const]] ptrdiff_t subscript(ptrdiff_t index, size_t extent) noexcept __asm__("sycl.check.subscript");
void end_logical_item() noexcept __asm__("sycl.check.end_of_item");

} // namespace detail
} // namespace _V1
} // namespace sycl

#define SYCL_LOWER_SUBSCRIPT(index, extent) (N == 1 ? index : subscript(index, extent))
#define SYCL_LOWER_IF_CHECKED(...) __VA_ARGS__
#else
#define SYCL_LOWER_SUBSCRIPT(index, extent) (index)
#define SYCL_LOWER_IF_CHECKED(...)
#endif
