// sampler, and an accessor that reads an image of two dimensions.
#pragma once
#include "accessor.hpp"
#include "vec.hpp"

namespace sycl {
inline namespace _V1 {
namespace detail {

// Clang has no image or sampler type in SYCL, so these hold the number of a kernel argument until bind-images runs.
struct float_image { int argument; };
struct int_image { int argument; };
struct uint_image { int argument; };
struct sampler_handle { int argument; };
template <class T>
using image_handle = conditional<__is_same(T, float4), float_image, conditional<__is_same(T, int4), int_image, uint_image>>;

extern "C" {
[[gnu::const]] float4::vector_t __sycl_lower_read_imagef(int image, int sampler, float x, float y) noexcept;
[[gnu::const]] int4::vector_t __sycl_lower_read_imagei(int image, int sampler, float x, float y) noexcept;
[[gnu::const]] uint4::vector_t __sycl_lower_read_imageui(int image, int sampler, float x, float y) noexcept;
}

} // namespace detail

class sampler {
  SYCL_LOWER_SPECIAL_CLASS;
  template <class, int, access_mode, target> friend class accessor;
  int argument;

public:
  void __init(detail::sampler_handle sampler) { argument = sampler.argument; }
};

template <class T> class accessor<T, 2, access_mode::read, target::image> {
  static_assert(__is_same(T, float4) || __is_same(T, int4) || __is_same(T, uint4),
                "an image is read as float4, int4 or uint4");
  SYCL_LOWER_SPECIAL_CLASS;
  int argument;
  range<2> extents;

public:
  void __init(detail::image_handle<T> image, range<2> shape) { argument = image.argument, extents = shape; }

  // An image's range and coordinates name the width first.
  range<2> get_range() const { return extents; }
  size_t size() const { return extents.size(); }

  T read(const float2 &at, const sampler &how) const {
    if constexpr (__is_same(T, float4)) return detail::__sycl_lower_read_imagef(argument, how.argument, at[0], at[1]);
    else if constexpr (__is_same(T, int4)) return detail::__sycl_lower_read_imagei(argument, how.argument, at[0], at[1]);
    else return detail::__sycl_lower_read_imageui(argument, how.argument, at[0], at[1]);
  }
  T read(const int2 &at, const sampler &how) const { return read(at.convert<float>(), how); }
};

} // namespace _V1
} // namespace sycl
