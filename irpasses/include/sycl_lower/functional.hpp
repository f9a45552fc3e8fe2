// The function objects of group algorithms, and their identities.
#pragma once
#include "math.hpp"
#include "operation.hpp"

SYCL_LOWER_BEGIN_NODEBUG
namespace sycl {
inline namespace _V1 {
namespace detail {

template <class Op> inline constexpr operation operation_of = known_operation<Op>::value;

template <class A, class B> constexpr auto lesser(const A &x, const B &y) {
  if constexpr (lanes_of<A> > 0) return sycl::min(x, y);
  else return y < x ? y : x;
}
template <class A, class B> constexpr auto greater(const A &x, const B &y) {
  if constexpr (lanes_of<A> > 0) return sycl::max(x, y);
  else return x < y ? y : x;
}

} //namespace detail

#define SYCL_LOWER_FUNCTION_OBJECT(name, expression)                                                                   \
  template <class T = void> struct name {                                                                              \
    constexpr T operator()(const T &x, const T &y) const { return expression; }                                        \
  };                                                                                                                   \
  template <> struct name<void> {                                                                                      \
    using is_transparent = void;                                                                                       \
    template <class A, class B> constexpr auto operator()(const A &x, const B &y) const { return expression; }         \
  };                                                                                                                   \
  SYCL_LOWER_KNOW(sycl, name)
SYCL_LOWER_FUNCTION_OBJECT(plus, x + y) SYCL_LOWER_FUNCTION_OBJECT(multiplies, x * y)
SYCL_LOWER_FUNCTION_OBJECT(bit_and, x & y) SYCL_LOWER_FUNCTION_OBJECT(bit_or, x | y)
SYCL_LOWER_FUNCTION_OBJECT(bit_xor, x ^ y)
SYCL_LOWER_FUNCTION_OBJECT(logical_and, x && y) SYCL_LOWER_FUNCTION_OBJECT(logical_or, x || y)
SYCL_LOWER_FUNCTION_OBJECT(minimum, detail::lesser(x, y)) SYCL_LOWER_FUNCTION_OBJECT(maximum, detail::greater(x, y))
#undef SYCL_LOWER_FUNCTION_OBJECT

namespace detail {

// Whether the operation is defined, and has an identity, on numbers of type T.
template <class T> constexpr bool applies_to(operation kind) {
  bool is_bitwise = kind == operation::bit_and || kind == operation::bit_or || kind == operation::bit_xor;
  bool is_logical = kind == operation::logical_and || kind == operation::logical_or;
  return kind != operation::unknown && (__is_integral(T) || (is_real<T> && !is_bitwise && !is_logical));
}

template <class T> constexpr T identity_of(operation kind) {
  if constexpr (is_real<T>) {
    if (kind == operation::minimum) return __builtin_inff();
    if (kind == operation::maximum) return -__builtin_inff();
  } else {
    if (kind == operation::minimum) return highest<T>;
    if (kind == operation::maximum) return lowest<T>;
    if (kind == operation::bit_and) return T(-1);
  }
  return T(kind == operation::multiplies || kind == operation::logical_and);
}

template <class Op, class T, bool = applies_to<element_of<T>>(operation_of<Op>)> struct identity {
  static constexpr bool is_known = false;
};
template <class Op, class T> struct identity<Op, T, true> {
  static constexpr bool is_known = true;
  static constexpr T value = T(identity_of<element_of<T>>(operation_of<Op>));
};

} //namespace detail

template <class Op, class T> struct known_identity : detail::identity<__remove_cvref(Op), __remove_cv(T)> {};
template <class Op, class T> inline constexpr T known_identity_v = known_identity<Op, T>::value;
template <class Op, class T> struct has_known_identity {
  static constexpr bool value = detail::identity<__remove_cvref(Op), __remove_cv(T)>::is_known;
};
template <class Op, class T> inline constexpr bool has_known_identity_v = has_known_identity<Op, T>::value;

} // namespace _V1
} // namespace sycl
SYCL_LOWER_END_NODEBUG
