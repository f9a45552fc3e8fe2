// What vec, its swizzles and marray share: access to their lanes, and operators that work on each lane.
#pragma once
#include "base.hpp"

SYCL_LOWER_BEGIN_NODEBUG
namespace sycl {
inline namespace _V1 {

template <class T, int N> class vec;
template <class T, size_t N> class marray;

namespace detail {

template <class T> struct scalar_shape {
  static constexpr int size = 0;
  using element = T;
  using type = T;
};
template <class T, int N> struct vec_shape {
  static constexpr int size = N;
  static constexpr bool is_builtin_vector = N > 1 && __is_arithmetic(T) && !__is_same(T, bool);
  static constexpr int truth = -1;
  using element = T;
  template <class U> using with = vec<U, N>;
  using type = with<T>;
  using mask = with<signed_of_size<sizeof(T)>>;
};
template <class T, size_t N> struct marray_shape {
  static constexpr int size = N;
  static constexpr bool is_builtin_vector = false;
  static constexpr int truth = 1;
  using element = T;
  template <class U> using with = marray<U, N>;
  using type = with<T>;
  using mask = with<bool>;
};

template <class T> auto find_shape(int) -> typename T::lane_shape;
template <class T> scalar_shape<T> find_shape(...);
template <class T> using shape_of = decltype(find_shape<T>(0));
template <class T> using element_of = typename shape_of<T>::element;
template <class T> inline constexpr int lanes_of = shape_of<T>::size;

template <class First, class... Rest> struct widest {
  using type = shape_of<First>;
};
template <class First, class Second, class... Rest>
struct widest<First, Second, Rest...>
    : widest<conditional<(lanes_of<Second> > lanes_of<First>), Second, First>, Rest...> {};

// An operand has the shape itself, or is one number for all lanes.
template <class Shape, class T>
inline constexpr bool fits =
    __is_same(Shape, shape_of<T>) || (lanes_of<T> <= 1 && __is_convertible(T, typename Shape::element));

// The shape of an operation on these operands, of which one at least has lanes.
template <class... Operands>
using common_shape =
    only_if<((lanes_of<Operands> > 0) || ...) && (fits<typename widest<Operands...>::type, Operands> && ...),
            typename widest<Operands...>::type>;

template <class Element, class T> constexpr Element lane(const T &operand, [[maybe_unused]] int index) {
  if constexpr (lanes_of<T> == 0) return operand;
  else return operand.get_lane(lanes_of<T> == 1 ? 0 : index);
}

// Constant indices, and no loop, let the lanes live in registers.
template <class Index, Index... Indices> struct unrolled {
  template <class Result, class F> static constexpr Result generate(F of) {
    return Result(element_of<Result>(of(Indices))...);
  }
  template <class F> static constexpr void each(F visit) { (visit(Indices), ...); }
};
template <int N> struct looped {
  template <class Result, class F> static constexpr Result generate(F of) {
    Result result;
    each([&](int i) { result[i] = of(i); });
    return result;
  }
  template <class F> static constexpr void each(F visit) {
    for (int i = 0; i < N; ++i) visit(i);
  }
};
template <int N> using lanes = conditional<(N > 32), looped<N>, __make_integer_seq<unrolled, int, (N > 32 ? 1 : N)>>;

template <class Result, class F> constexpr Result generate(F of) {
  return lanes<lanes_of<Result>>::template generate<Result>(of);
}

template <class Shape, class T> constexpr auto builtin_vector(const T &operand) {
  if constexpr (lanes_of<T> <= 1) return typename Shape::type(lane<typename Shape::element>(operand, 0)).lanes;
  else return static_cast<const typename Shape::type &>(operand).lanes;
}

// How many of a constructor's N elements of type T the parts give; 0 if one of them does not belong there.
template <class T, class... Parts>
inline constexpr int elements_in =
    ((lanes_of<Parts> > 1 ? __is_same(element_of<Parts>, T) : __is_constructible(T, const Parts &)) && ...) *
    (0 + ... + (lanes_of<Parts> > 1 ? lanes_of<Parts> : 1));

template <class T, class Part, class... Rest>
constexpr T element_among(int index, const Part &part, const Rest &...rest) {
  constexpr int count = lanes_of<Part> > 1 ? lanes_of<Part> : 1;
  if constexpr (sizeof...(Rest) > 0)
    if (index >= count) return element_among<T>(index - count, rest...);
  return T(lane<element_of<Part>>(part, index));
}

} // namespace detail

#define SYCL_LOWER_OPERATOR(op, result, factor)                                                                        \
  template <class A, class B, class Shape = detail::common_shape<A, B>>                                                \
  constexpr typename Shape::result operator op(const A &a, const B &b) {                                               \
    using Result = typename Shape::result;                                                                             \
    using T = typename Shape::element;                                                                                 \
    if constexpr (Shape::is_builtin_vector)                                                                            \
      return (typename Result::vector_t)(detail::builtin_vector<Shape>(a) op detail::builtin_vector<Shape>(b));        \
    else                                                                                                               \
      return detail::generate<Result>([&](int i) { return factor(detail::lane<T>(a, i) op detail::lane<T>(b, i)); });  \
  }
#define SYCL_LOWER_ARITHMETIC(op)                                                                                      \
  SYCL_LOWER_OPERATOR(op, type, )                                                                                      \
  template <class A, class B, class = detail::common_shape<__remove_cvref(A), B>,                                      \
            detail::only_if<(detail::lanes_of<__remove_cvref(A)> > 0)> = 0>                                            \
  constexpr A &&operator op##=(A &&a, const B &b) {                                                                    \
    return a = a op b, static_cast<A &&>(a);                                                                           \
  }
#define SYCL_LOWER_COMPARISON(op) SYCL_LOWER_OPERATOR(op, mask, Shape::truth *)
SYCL_LOWER_ARITHMETIC(+) SYCL_LOWER_ARITHMETIC(-) SYCL_LOWER_ARITHMETIC(*) SYCL_LOWER_ARITHMETIC(/)
SYCL_LOWER_ARITHMETIC(%) SYCL_LOWER_ARITHMETIC(<<) SYCL_LOWER_ARITHMETIC(>>)
SYCL_LOWER_ARITHMETIC(&) SYCL_LOWER_ARITHMETIC(|) SYCL_LOWER_ARITHMETIC(^)
SYCL_LOWER_COMPARISON(==) SYCL_LOWER_COMPARISON(!=) SYCL_LOWER_COMPARISON(&&) SYCL_LOWER_COMPARISON(||)
SYCL_LOWER_COMPARISON(<) SYCL_LOWER_COMPARISON(>) SYCL_LOWER_COMPARISON(<=) SYCL_LOWER_COMPARISON(>=)
#undef SYCL_LOWER_COMPARISON
#undef SYCL_LOWER_ARITHMETIC
#undef SYCL_LOWER_OPERATOR

#define SYCL_LOWER_UNARY(op)                                                                                           \
  template <class A, class Shape = detail::common_shape<A>> constexpr typename Shape::type operator op(const A &a) {   \
    if constexpr (Shape::is_builtin_vector) return op detail::builtin_vector<Shape>(a);                                \
    else return detail::generate<typename Shape::type>([&](int i) { return op a.get_lane(i); });                       \
  }
SYCL_LOWER_UNARY(+) SYCL_LOWER_UNARY(-) SYCL_LOWER_UNARY(~)
#undef SYCL_LOWER_UNARY
template <class A, class Shape = detail::common_shape<A>> constexpr typename Shape::mask operator!(const A &a) {
  return a == typename Shape::element(0);
}

#define SYCL_LOWER_STEP(op)                                                                                            \
  template <class A, class = detail::common_shape<__remove_cvref(A)>> constexpr A &&operator op##op(A &&a) {           \
    return static_cast<A &&>(a) op##= 1;                                                                               \
  }                                                                                                                    \
  template <class A, class Shape = detail::common_shape<__remove_cvref(A)>>                                            \
  constexpr typename Shape::type operator op##op(A &&a, int) {                                                         \
    typename Shape::type old = a;                                                                                      \
    return a op##= 1, old;                                                                                             \
  }
SYCL_LOWER_STEP(+) SYCL_LOWER_STEP(-)
#undef SYCL_LOWER_STEP

} // namespace _V1
} // namespace sycl
SYCL_LOWER_END_NODEBUG
