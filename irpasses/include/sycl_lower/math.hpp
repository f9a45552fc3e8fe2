// Maths functions on numbers and on vec.
#pragma once
#include "vec.hpp"

// The functions of OpenCL's extended instruction set that have the same name and meaning in C.
#define SYCL_LOWER_UNARY_MATH(X)                                                                                       \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh) X(erf) X(erfc) X(exp) X(exp2)      \
  X(exp10) X(expm1) X(fabs) X(floor) X(lgamma) X(log) X(log10) X(log1p) X(log2) X(rint) X(round) X(sin) X(sinh)        \
  X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc)
#define SYCL_LOWER_BINARY_MATH(X)                                                                                      \
  X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(nextafter) X(pow) X(remainder)

#define SYCL_LOWER_UNARY(name)                                                                                         \
  [[gnu::const]] float __spirv_ocl_##name(float) noexcept;                                                             \
  [[gnu::const]] double __spirv_ocl_##name(double) noexcept;
#define SYCL_LOWER_BINARY(name)                                                                                        \
  [[gnu::const]] float __spirv_ocl_##name(float, float) noexcept;                                                      \
  [[gnu::const]] double __spirv_ocl_##name(double, double) noexcept;
SYCL_LOWER_UNARY_MATH(SYCL_LOWER_UNARY) SYCL_LOWER_UNARY(rsqrt) SYCL_LOWER_BINARY_MATH(SYCL_LOWER_BINARY)
#undef SYCL_LOWER_UNARY
#undef SYCL_LOWER_BINARY
[[gnu::const]] float __spirv_ocl_fma(float, float, float) noexcept;
[[gnu::const]] double __spirv_ocl_fma(double, double, double) noexcept;

namespace sycl {
inline namespace _V1 {
namespace detail {

template <class T> using real = only_if<__is_floating_point(T), T>;
template <class T> using whole = only_if<__is_integral(T), T>;
template <class T> using number = only_if<__is_arithmetic(T), T>;
// Halves are computed as floats.
template <class T> using computed = conditional<__is_same(T, half), float, T>;

template <class T> T lane(const T &all, int) { return all; }
template <class T, int N> T lane(const vec<T, N> &vector, int index) { return vector.lanes[index]; }

template <class T, int... Lanes> struct each_lane {
  template <class F> static vec<T, sizeof...(Lanes)> apply(F of) { return {of(Lanes)...}; }
  template <class F> static T sum(F of) { return (... + of(Lanes)); }
};
template <class T, T... Lanes> struct lane_numbers {
  template <class U> using of = each_lane<U, Lanes...>;
};
template <class T, int N> using lanes = typename __make_integer_seq<lane_numbers, int, N>::template of<T>;

} // namespace detail

#define SYCL_LOWER_PER_LANE(name)                                                                                      \
  template <class T, int N, class... Rest> vec<T, N> name(const vec<T, N> &first, const Rest &...rest) {               \
    return detail::lanes<T, N>::apply([&](int i) { return name(T(first.lanes[i]), T(detail::lane(rest, i))...); });    \
  }
#define SYCL_LOWER_UNARY(name)                                                                                         \
  template <class T> detail::real<T> name(T x) { return __spirv_ocl_##name(detail::computed<T>(x)); }                  \
  SYCL_LOWER_PER_LANE(name)
#define SYCL_LOWER_BINARY(name)                                                                                        \
  template <class T> detail::real<T> name(T x, detail::exactly<T> y) {                                                 \
    return __spirv_ocl_##name(detail::computed<T>(x), detail::computed<T>(y));                                         \
  }                                                                                                                    \
  SYCL_LOWER_PER_LANE(name)
SYCL_LOWER_UNARY_MATH(SYCL_LOWER_UNARY) SYCL_LOWER_UNARY(rsqrt) SYCL_LOWER_BINARY_MATH(SYCL_LOWER_BINARY)
#undef SYCL_LOWER_UNARY
#undef SYCL_LOWER_BINARY

template <class T> detail::real<T> fma(T a, T b, T c) {
  return __spirv_ocl_fma(detail::computed<T>(a), detail::computed<T>(b), detail::computed<T>(c));
}
template <class T> detail::real<T> mad(T a, T b, T c) { return a * b + c; }
template <class T> detail::real<T> powr(T x, T y) { return pow(x, y); }
template <class T> detail::real<T> pown(T x, int n) { return pow(x, T(n)); }
template <class T> detail::real<T> mix(T x, T y, T part) { return x + (y - x) * part; }
template <class T> detail::real<T> step(T edge, T x) { return x < edge ? T(0) : T(1); }
template <class T> detail::real<T> sign(T x) { return x > 0 ? T(1) : x < 0 ? T(-1) : x == 0 ? x : T(0); }
template <class T> detail::real<T> degrees(T x) { return x * T(57.295779513082320877); }
template <class T> detail::real<T> radians(T x) { return x * T(0.017453292519943295769); }
template <class T, class = detail::real<T>> bool isnan(T x) { return x != x; }
template <class T, class = detail::real<T>> bool isinf(T x) { return fabs(x) == T(__builtin_inff()); }
template <class T, class = detail::real<T>> bool isfinite(T x) { return fabs(x) < T(__builtin_inff()); }

template <class T> constexpr detail::number<T> min(T x, T y) { return y < x ? y : x; }
template <class T> constexpr detail::number<T> max(T x, T y) { return x < y ? y : x; }
template <class T> detail::number<T> clamp(T x, T low, T high) {
  if constexpr (__is_integral(T)) return min(max(x, low), high);
  else return fmin(fmax(x, low), high);
}
template <class T> detail::number<T> abs(T x) {
  if constexpr (__is_integral(T)) return x < 0 ? -x : x;
  else return fabs(x);
}
template <class T> detail::real<T> smoothstep(T low, T high, T x) {
  T t = clamp(T((x - low) / (high - low)), T(0), T(1));
  return t * t * (3 - 2 * t);
}
template <class T> detail::whole<T> popcount(T x) { return __builtin_popcountg((unsigned _BitInt(8 * sizeof(T)))(x)); }
template <class T> detail::whole<T> clz(T x) { return __builtin_clzg((unsigned _BitInt(8 * sizeof(T)))(x), int(8 * sizeof(T))); }
template <class T> detail::whole<T> ctz(T x) { return __builtin_ctzg((unsigned _BitInt(8 * sizeof(T)))(x), int(8 * sizeof(T))); }

SYCL_LOWER_PER_LANE(fma) SYCL_LOWER_PER_LANE(mad) SYCL_LOWER_PER_LANE(powr) SYCL_LOWER_PER_LANE(mix)
SYCL_LOWER_PER_LANE(step) SYCL_LOWER_PER_LANE(sign) SYCL_LOWER_PER_LANE(degrees) SYCL_LOWER_PER_LANE(radians)
SYCL_LOWER_PER_LANE(min) SYCL_LOWER_PER_LANE(max) SYCL_LOWER_PER_LANE(clamp) SYCL_LOWER_PER_LANE(abs)
SYCL_LOWER_PER_LANE(smoothstep) SYCL_LOWER_PER_LANE(popcount) SYCL_LOWER_PER_LANE(clz) SYCL_LOWER_PER_LANE(ctz)
#undef SYCL_LOWER_PER_LANE

template <class T, int N> T dot(const vec<T, N> &a, const vec<T, N> &b) {
  return detail::lanes<T, N>::sum([&](int i) { return a.lanes[i] * b.lanes[i]; });
}
template <class T, int N> T length(const vec<T, N> &a) { return sqrt(dot(a, a)); }
template <class T, int N> T distance(const vec<T, N> &a, const vec<T, N> &b) { return length(a - b); }
template <class T, int N> vec<T, N> normalize(const vec<T, N> &a) {
  T size = length(a);
  return size == 0 ? a : a / size;
}
template <class T> vec<T, 3> cross(const vec<T, 3> &a, const vec<T, 3> &b) {
  return a.lanes.yzx * b.lanes.zxy - a.lanes.zxy * b.lanes.yzx;
}

// Their accuracy is left to the implementation, so the accurate functions serve.
namespace native {
using sycl::cos, sycl::exp, sycl::exp10, sycl::exp2, sycl::log, sycl::log10, sycl::log2, sycl::powr, sycl::rsqrt;
using sycl::sin, sycl::sqrt, sycl::tan;
template <class T> T divide(T x, T y) { return x / y; }
template <class T> T recip(T x) { return 1.0f / x; }
} // namespace native
namespace half_precision = native;

} // namespace _V1
} // namespace sycl
