// The maths, common, integer and relational builtins, on numbers, vec and marray. Most come from functions.def.
#pragma once
#include "device_functions.hpp"
#include "marray.hpp"
#include "vec.hpp"

SYCL_LOWER_BEGIN_NODEBUG
namespace sycl {
inline namespace _V1 {
namespace detail {

template <class T> using real = only_if<__is_floating_point(T)>;
template <class T> using whole = only_if<__is_integral(T)>;
template <class T> using unsigned_whole = only_if<__is_unsigned(T) && (sizeof(T) > 1)>;
template <class T> using number = only_if<__is_arithmetic(T)>;
template <class T> using computed = conditional<__is_same(T, half), float, T>;

// Numbers of mixed types are computed in the widest real type among them. Only halves alone stay halves.
template <class... Numbers>
using promoted = conditional<((__is_floating_point(Numbers) && sizeof(Numbers) >= 8) || ...), double,
                             conditional<(__is_same(Numbers, half) && ...), half, float>>;
template <class... Numbers>
using mixed_shape = only_if<(is_real<Numbers> || ...) && (__is_convertible(Numbers, float) && ...) &&
                            !(__is_same(Numbers, promoted<Numbers...>) && ...), scalar_shape<promoted<Numbers...>>>;
template <class... Arguments> common_shape<Arguments...> find_call_shape(int);
template <class... Arguments> only_if<(!lanes_of<Arguments> && ...), mixed_shape<Arguments...>> find_call_shape(long);
template <class... Arguments> using call_shape = decltype(find_call_shape<Arguments...>(0));

template <class Shape, class F> auto per_lane(F of) {
  using Result = decltype(of(0));
  if constexpr (Shape::size == 0) return of(0);
  else if constexpr (__is_same(Result, bool) && !__is_same(typename Shape::element, bool))
    return generate<typename Shape::mask>([&](int i) { return Shape::truth * of(i); });
  else return generate<typename Shape::template with<Result>>(of);
}

// A variable for a builtin's second result, which goes to `target` when the expression ends.
template <class T, class Pointer> struct second_result {
  Pointer target;
  T value;
  operator T *() { return &value; }
  ~second_result() { *target = value; }
};
template <class T, class Pointer> second_result<T, Pointer> second(Pointer target) { return {target, T()}; }

template <class T> constexpr unsigned_of_size<sizeof(T)> bits_of(T x) {
  return __builtin_bit_cast(unsigned_of_size<sizeof(T)>, x);
}
template <class T> constexpr T from_bits(unsigned_of_size<sizeof(T)> bits) { return __builtin_bit_cast(T, bits); }
template <class T> T with_zero_like(T sign, T result) {
  return result == 0 ? __spirv_ocl_copysign(T(0), sign) : result;
}
template <class T> T fraction(computed<T> x, computed<T> result) {
  if (x == 0 || __builtin_isinf(x)) return with_zero_like(x, result);
  return sizeof(T) == 2 && result > 0x1.ffcp-1f ? 0x1.ffcp-1f : result; // it must stay below 1 as a half
}
template <class T> T hermite(T t) { return t * t * (3 - 2 * t); }

template <class T> constexpr T magnitude(T x) {
  if constexpr (__is_integral(T)) return x < T(0) ? 0 - bits_of(x) : x;
  else return __spirv_ocl_fabs(x);
}
template <class T> constexpr T clamped(T x, T low, T high) {
  if constexpr (__is_integral(T)) return x = x < low ? low : x, high < x ? high : x;
  else return __spirv_ocl_fmin(__spirv_ocl_fmax(x, low), high);
}

template <class T> using widened = conditional<__is_unsigned(T), uint64_t, int64_t>;
template <class T> T high_half(T x, T y) {
  if constexpr (sizeof(T) < 8) return widened<T>(x) * y >> 8 * sizeof(T);
  else if constexpr (__is_unsigned(T)) return __spirv_ocl_u_mul_hi(x, y);
  else return __spirv_ocl_s_mul_hi(x, y);
}
template <class T> T saturated_multiply_add(T x, T y, T z) {
  if constexpr (sizeof(T) < 8) {
    return clamped<widened<T>>(widened<T>(x) * y + z, lowest<T>, highest<T>);
  } else { // Intel's CPU runtime gets its own wrong
    auto sign_of = [](T number) { return number < T(0) ? T(-1) : T(0); };
    uint64_t low = bits_of(x) * bits_of(y) + bits_of(z);
    T high = high_half(x, y) + sign_of(z) + (low < bits_of(z));
    return high == sign_of(low) ? T(low) : sign_of(high) ? lowest<T> : highest<T>;
  }
}

} // namespace detail

// Each row gives an overload for numbers of one type, and one that leads there from mixed numbers and from lanes.
#define SYCL_LOWER_PARAMETERS_1 T x_
#define SYCL_LOWER_PARAMETERS_2 T x_, T y_
#define SYCL_LOWER_PARAMETERS_3 T x_, T y_, T z_
#define SYCL_LOWER_PARAMETERS_UNWIDENED T x, T y, T z
#define SYCL_LOWER_PARAMETERS_WITH_EXPONENT T x_, int y
#define SYCL_LOWER_PARAMETERS_WITH_POINTER T x_, Pointer y
#define SYCL_LOWER_OPERANDS_1 computed<T> x = x_
#define SYCL_LOWER_OPERANDS_2 computed<T> x = x_, y = y_
#define SYCL_LOWER_OPERANDS_3 computed<T> x = x_, y = y_, z = z_
#define SYCL_LOWER_OPERANDS_UNWIDENED
#define SYCL_LOWER_OPERANDS_WITH_EXPONENT SYCL_LOWER_OPERANDS_1
#define SYCL_LOWER_OPERANDS_WITH_POINTER SYCL_LOWER_OPERANDS_1
#define SYCL_LOWER_LANES_1(name)                                                                                       \
  template <class... A, class Shape = call_shape<A...>> auto name(const A &...a) {                                     \
    return per_lane<Shape>([&](int i) { return functions::name(lane<typename Shape::element>(a, i)...); });            \
  }
#define SYCL_LOWER_LANES_2 SYCL_LOWER_LANES_1
#define SYCL_LOWER_LANES_3 SYCL_LOWER_LANES_1
#define SYCL_LOWER_LANES_UNWIDENED SYCL_LOWER_LANES_1
#define SYCL_LOWER_LANES_WITH_EXPONENT(name)                                                                           \
  template <class A, class B, class Shape = call_shape<A>,                                                             \
            only_if<fits<shape_of<typename Shape::template with<int>>, B>> = 0>                                        \
  auto name(const A &x, const B &y) {                                                                                  \
    return per_lane<Shape>([&](int i) { return functions::name(x.get_lane(i), lane<int>(y, i)); });                    \
  }
#define SYCL_LOWER_LANES_WITH_POINTER(name)                                                                            \
  template <class A, class Pointer, class Shape = common_shape<A>> auto name(const A &x, Pointer y) {                  \
    return per_lane<Shape>(                                                                                            \
        [&, all = typename Shape::type(x)](int i) { return functions::name(all.get_lane(i), &(*y)[i]); });             \
  }
#define SYCL_LOWER_FORMULA(arity, domain, Result, name, ...)                                                           \
  template <class T, class Pointer = void, domain<T> = 0> constexpr Result name(SYCL_LOWER_PARAMETERS_##arity) {       \
    SYCL_LOWER_OPERANDS_##arity;                                                                                       \
    return static_cast<Result>(__VA_ARGS__);                                                                           \
  }                                                                                                                    \
  SYCL_LOWER_LANES_##arity(name)
#define SYCL_LOWER_ARGUMENTS_1 x
#define SYCL_LOWER_ARGUMENTS_2 x, y
#define SYCL_LOWER_ARGUMENTS_WITH_EXPONENT x, y
#define SYCL_LOWER_DEVICE(arity, name)                                                                                 \
  SYCL_LOWER_FORMULA(arity, real, T, name, __spirv_ocl_##name(SYCL_LOWER_ARGUMENTS_##arity))
#define SYCL_LOWER_STANDARD SYCL_LOWER_DEVICE

namespace detail::functions {

#include "functions.def"

template <class A, class B, class Pointer, class T = promoted<A, B>,
          only_if<!lanes_of<A> && (is_real<A> || is_real<B>)> = 0>
T remquo(A x, B y, Pointer quotient) {
  return __spirv_ocl_remquo(computed<T>(x), computed<T>(y), second<int>(quotient));
}
template <class A, class B, class Pointer, class Shape = common_shape<A, B>>
auto remquo(const A &x, const B &y, Pointer quotient) {
  using T = typename Shape::element;
  return per_lane<Shape>([&](int i) { return functions::remquo(lane<T>(x, i), lane<T>(y, i), &(*quotient)[i]); });
}

template <
    class A, class B, class T = element_of<A>,
    only_if<__is_integral(T) && sizeof(T) < 8 && sizeof(element_of<B>) == sizeof(T) && lanes_of<A> == lanes_of<B>> = 0>
auto upsample(const A &high, const B &low) {
  using Result = conditional<__is_unsigned(T), unsigned_of_size<2 * sizeof(T)>, signed_of_size<2 * sizeof(T)>>;
  return per_lane<shape_of<A>>([&](int i) {
    return Result(bits_of(Result(lane<T>(high, i))) << 8 * sizeof(T) | bits_of(lane<T>(low, i)));
  });
}

// A lane of a mask is true if its highest bit is set.
template <class T> constexpr bool is_set(T lane) {
  return __is_same(T, bool) ? lane : bits_of(lane) >> (8 * sizeof(T) - 1);
}

template <class T, number<T> = 0> T select(T if_false, T if_true, bool condition) {
  return condition ? if_true : if_false;
}
template <class A, class B, class Mask, class Shape = common_shape<A, B>, only_if<lanes_of<Mask> == Shape::size> = 0>
typename Shape::type select(const A &if_false, const B &if_true, const Mask &mask) {
  using T = typename Shape::element;
  return generate<typename Shape::type>(
      [&](int i) { return is_set(mask.get_lane(i)) ? lane<T>(if_true, i) : lane<T>(if_false, i); });
}

#define SYCL_LOWER_VOTE(name, op, first)                                                                               \
  template <class Mask, whole<element_of<Mask>> = 0> auto name(const Mask &mask) {                                     \
    bool result = first;                                                                                               \
    lanes<lanes_of<Mask> ? lanes_of<Mask> : 1>::each(                                                                  \
        [&](int i) { result op is_set(lane<element_of<Mask>>(mask, i)); });                                            \
    return conditional<__is_same(shape_of<Mask>, vec_shape<element_of<Mask>, lanes_of<Mask>>), int, bool>(result);     \
  }
SYCL_LOWER_VOTE(any, |=, false) SYCL_LOWER_VOTE(all, &=, true)
#undef SYCL_LOWER_VOTE

} // namespace detail::functions

#undef SYCL_LOWER_FORMULA
#undef SYCL_LOWER_DEVICE
// Declarations, and not a using-directive, so that an unqualified call on a vec finds them.
#define SYCL_LOWER_DEVICE(arity, name) using detail::functions::name;
#define SYCL_LOWER_FORMULA(arity, domain, Result, name, ...) using detail::functions::name;
#include "functions.def"
using detail::functions::all, detail::functions::any, detail::functions::remquo, detail::functions::select;
using detail::functions::upsample;

// Their accuracy is left to the implementation, so the accurate functions serve.
namespace native {
using sycl::cos, sycl::exp, sycl::exp10, sycl::exp2, sycl::log, sycl::log10, sycl::log2, sycl::powr, sycl::rsqrt;
using sycl::sin, sycl::sqrt, sycl::tan;
template <class A, class B> auto divide(const A &x, const B &y) { return x / y; }
template <class T> auto recip(const T &x) { return detail::element_of<T>(1) / x; }
} // namespace native
namespace half_precision = native;

// DPC++'s functions of bfloat16, which round their result to it.
namespace ext::oneapi::experimental {
#define SYCL_LOWER_BFLOAT16(name)                                                                                      \
  template <class A, class... B, sycl::detail::only_if<__is_same(sycl::detail::element_of<A>, bfloat16)> = 0>          \
  auto name(const A &a, const B &...b) {                                                                               \
    using namespace sycl::detail;                                                                                      \
    return per_lane<shape_of<A>>(                                                                                      \
        [&](int i) { return bfloat16(sycl::name(lane<float>(a, i), lane<float>(b, i)...)); });                         \
  }
SYCL_LOWER_BFLOAT16(ceil) SYCL_LOWER_BFLOAT16(cos) SYCL_LOWER_BFLOAT16(exp) SYCL_LOWER_BFLOAT16(exp10)
SYCL_LOWER_BFLOAT16(exp2) SYCL_LOWER_BFLOAT16(fabs) SYCL_LOWER_BFLOAT16(floor) SYCL_LOWER_BFLOAT16(fma)
SYCL_LOWER_BFLOAT16(fmax) SYCL_LOWER_BFLOAT16(fmin) SYCL_LOWER_BFLOAT16(log) SYCL_LOWER_BFLOAT16(log10)
SYCL_LOWER_BFLOAT16(log2) SYCL_LOWER_BFLOAT16(rint) SYCL_LOWER_BFLOAT16(rsqrt) SYCL_LOWER_BFLOAT16(sin)
SYCL_LOWER_BFLOAT16(sqrt) SYCL_LOWER_BFLOAT16(trunc)
#undef SYCL_LOWER_BFLOAT16
template <class A, sycl::detail::only_if<__is_same(sycl::detail::element_of<A>, bfloat16)> = 0> auto isnan(const A &a) {
  return a != a;
}
} // namespace ext::oneapi::experimental

} // namespace _V1
} // namespace sycl
SYCL_LOWER_END_NODEBUG

#undef SYCL_LOWER_FORMULA
#undef SYCL_LOWER_DEVICE
#undef SYCL_LOWER_STANDARD
#undef SYCL_LOWER_ARGUMENTS_1
#undef SYCL_LOWER_ARGUMENTS_2
#undef SYCL_LOWER_ARGUMENTS_WITH_EXPONENT
#undef SYCL_LOWER_PARAMETERS_1
#undef SYCL_LOWER_PARAMETERS_2
#undef SYCL_LOWER_PARAMETERS_3
#undef SYCL_LOWER_PARAMETERS_UNWIDENED
#undef SYCL_LOWER_PARAMETERS_WITH_EXPONENT
#undef SYCL_LOWER_PARAMETERS_WITH_POINTER
#undef SYCL_LOWER_OPERANDS_1
#undef SYCL_LOWER_OPERANDS_2
#undef SYCL_LOWER_OPERANDS_3
#undef SYCL_LOWER_OPERANDS_UNWIDENED
#undef SYCL_LOWER_OPERANDS_WITH_EXPONENT
#undef SYCL_LOWER_OPERANDS_WITH_POINTER
#undef SYCL_LOWER_LANES_1
#undef SYCL_LOWER_LANES_2
#undef SYCL_LOWER_LANES_3
#undef SYCL_LOWER_LANES_UNWIDENED
#undef SYCL_LOWER_LANES_WITH_EXPONENT
#undef SYCL_LOWER_LANES_WITH_POINTER
