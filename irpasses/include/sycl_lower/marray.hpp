// marray: an array of numbers, with the operators of shape.hpp.
#pragma once
#include "shape.hpp"

SYCL_LOWER_BEGIN_NODEBUG
namespace sycl {
inline namespace _V1 {

template <class T, size_t N> class marray {
  T values[N];

public:
  using lane_shape = detail::marray_shape<T, N>;
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using iterator = T *;
  using const_iterator = const T *;

  constexpr marray() : values{} {}
  explicit constexpr marray(const T &all) : values{} { *this = all; }
  template <class... Parts, detail::only_if<sizeof...(Parts) == N && (!detail::lanes_of<Parts> && ...) &&
                                            detail::elements_in<T, Parts...> == N> = 0>
  constexpr marray(const Parts &...parts) : values{T(parts)...} {}
  template <class... Parts, detail::only_if<(sizeof...(Parts) > 1) && (detail::lanes_of<Parts> || ...) &&
                                            detail::elements_in<T, Parts...> == N, bool> = true>
  constexpr marray(const Parts &...parts) : values{} {
    detail::lanes<N>::each([&](int i) { values[i] = detail::element_among<T>(i, parts...); });
  }
  template <class U, detail::only_if<!detail::lanes_of<U> && __is_convertible(U, T)> = 0>
  constexpr marray &operator=(const U &all) {
    detail::lanes<N>::each([&](int i) { values[i] = T(all); });
    return *this;
  }

  static constexpr size_t size() { return N; }
  constexpr operator detail::conditional<N == 1, T, detail::no_conversion>() const { return values[0]; }
  constexpr T get_lane(int index) const { return values[index]; }
  constexpr T &operator[](size_t index) { return values[index]; }
  constexpr const T &operator[](size_t index) const { return values[index]; }
  constexpr T *begin() { return values; }
  constexpr T *end() { return values + N; }
  constexpr const T *begin() const { return values; }
  constexpr const T *end() const { return values + N; }
};

template <class T, class... Rest, detail::only_if<!detail::lanes_of<T>> = 0>
marray(T, Rest...) -> marray<T, 1 + sizeof...(Rest)>;

} // namespace _V1
} // namespace sycl
SYCL_LOWER_END_NODEBUG
