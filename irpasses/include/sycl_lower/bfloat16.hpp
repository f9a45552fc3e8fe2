// DPC++'s bfloat16: the upper half of a float.
#pragma once
#include "base.hpp"

SYCL_LOWER_BEGIN_NODEBUG
namespace sycl {
inline namespace _V1 {
namespace ext::oneapi {

class bfloat16 {
  uint16_t bits;

  static constexpr uint16_t rounded(float number) {
    uint32_t all = __builtin_bit_cast(uint32_t, number);
    return (number != number ? all | 0x400000 : all + 0x7fff + (all >> 16 & 1)) >> 16;
  }
  template <class A, class B, class Result>
  using on_numbers = detail::only_if<(__is_same(A, bfloat16) || __is_arithmetic(A)) &&
                                     (__is_same(B, bfloat16) || __is_arithmetic(B)), Result>;

public:
  bfloat16() = default;
  constexpr bfloat16(float number) : bits(rounded(number)) {}
  constexpr operator float() const { return __builtin_bit_cast(float, uint32_t(bits) << 16); }

#define SYCL_LOWER_OPERATOR(op)                                                                                        \
  template <class A, class B> friend constexpr on_numbers<A, B, bfloat16> operator op(const A &a, const B &b) {        \
    return float(a) op float(b);                                                                                       \
  }                                                                                                                    \
  constexpr bfloat16 &operator op##=(bfloat16 other) { return *this = float(*this) op float(other); }
  SYCL_LOWER_OPERATOR(+) SYCL_LOWER_OPERATOR(-) SYCL_LOWER_OPERATOR(*) SYCL_LOWER_OPERATOR(/)
#undef SYCL_LOWER_OPERATOR
  constexpr bfloat16 operator-() const { return -float(*this); }
  constexpr bfloat16 &operator++() { return *this += 1; }
  constexpr bfloat16 &operator--() { return *this -= 1; }
  constexpr bfloat16 operator++(int) { bfloat16 old = *this; return ++*this, old; }
  constexpr bfloat16 operator--(int) { bfloat16 old = *this; return --*this, old; }
};

} // namespace ext::oneapi

namespace detail {
using ext::oneapi::bfloat16;
template <class T> inline constexpr bool is_real = __is_floating_point(T) || __is_same(T, bfloat16);
} // namespace detail

} // namespace _V1
} // namespace sycl
SYCL_LOWER_END_NODEBUG
