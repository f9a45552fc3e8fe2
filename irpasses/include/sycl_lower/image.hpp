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
using image_handle =
    conditional<__is_same(T, float4), float_image, conditional<__is_same(T, int4), int_image, uint_image>>;

template <class T> using texel = T __attribute__((ext_vector_type(4)));
extern "C" {
[[gnu::const]] texel<float> __sycl_lower_read_imagef(int image, int sampler, float x, float y) noexcept;
[[gnu::const]] texel<int32_t> __sycl_lower_read_imagei(int image, int sampler, float x, float y) noexcept;
[[gnu::const]] texel<uint32_t> __sycl_lower_read_imageui(int image, int sampler, float x, float y) noexcept;
}

// Depends on T, so that a program without images never instantiates these vectors.
template <class Number, class T> using image_coordinates = vec<only_if<sizeof(T) != 0, Number>, 2>;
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

  T read(const detail::image_coordinates<float, T> &at, const sampler &how) const {
    if constexpr (__is_same(T, float4)) return detail::__sycl_lower_read_imagef(argument, how.argument, at[0], at[1]);
    else if constexpr (__is_same(T, int4))
      return detail::__sycl_lower_read_imagei(argument, how.argument, at[0], at[1]);
    else return detail::__sycl_lower_read_imageui(argument, how.argument, at[0], at[1]);
  }
  T read(const detail::image_coordinates<int, T> &at, const sampler &how) const {
    return read(at.template convert<float>(), how);
  }
};

} // namespace _V1
} // namespace sycl
