// The functions of C's library that the standard headers call. Each is defined under the symbol that such a call
// has, and under another name, so the headers may come in any order. Clang emits only those that a kernel reaches.
// They keep their debug info: clang makes invalid IR of a function that has it in one declaration only.
#pragma once
#include "math.hpp"

#ifdef __SYCL_DEVICE_ONLY__
namespace sycl {
inline namespace _V1 {
namespace detail::c_library {

#define SYCL_LOWER_DEFINE(Result, symbol, parameters)                                                                  \
  inline Result c_##symbol parameters __asm__(#symbol);                                                                \
  inline Result c_##symbol parameters

// <cmath>. On the device, long double is double.
#define SYCL_LOWER_REALS(define, ...) define(float, float, f, __VA_ARGS__) define(double, double, , __VA_ARGS__) \
                                      define(long double, double, l, __VA_ARGS__)
#define SYCL_LOWER_ARITY_1(T, U, suffix, name) SYCL_LOWER_DEFINE(T, name##suffix, (T x)) { return __spirv_ocl_##name(U(x)); }
#define SYCL_LOWER_ARITY_2(T, U, suffix, name)                                                                         \
  SYCL_LOWER_DEFINE(T, name##suffix, (T x, T y)) { return __spirv_ocl_##name(U(x), U(y)); }
#define SYCL_LOWER_ARITY_WITH_EXPONENT(T, U, suffix, name)                                                                       \
  SYCL_LOWER_DEFINE(T, name##suffix, (T x, int n)) { return __spirv_ocl_##name(U(x), n); }
#define SYCL_LOWER_OTHERS(T, U, suffix, ...)                                                                           \
  SYCL_LOWER_DEFINE(T, fma##suffix, (T x, T y, T z)) { return __spirv_ocl_fma(U(x), U(y), U(z)); }                     \
  SYCL_LOWER_DEFINE(T, frexp##suffix, (T x, int *exponent)) { return __spirv_ocl_frexp(U(x), exponent); }              \
  SYCL_LOWER_DEFINE(T, modf##suffix, (T x, T *integral)) { U part, rest = __spirv_ocl_modf(U(x), &part); return *integral = part, rest; } \
  SYCL_LOWER_DEFINE(T, remquo##suffix, (T x, T y, int *quotient)) { return __spirv_ocl_remquo(U(x), U(y), quotient); } \
  SYCL_LOWER_DEFINE(int, ilogb##suffix, (T x)) { return x != x || x == 0 ? lowest<int> : __spirv_ocl_ilogb(U(x)); } \
  SYCL_LOWER_DEFINE(T, scalbn##suffix, (T x, int n)) { return __spirv_ocl_ldexp(U(x), n); }                            \
  SYCL_LOWER_DEFINE(T, scalbln##suffix, (T x, long n)) { return __spirv_ocl_ldexp(U(x), n < -9999 ? -9999 : n > 9999 ? 9999 : int(n)); } \
  SYCL_LOWER_DEFINE(T, nearbyint##suffix, (T x)) { return __spirv_ocl_rint(U(x)); }                                    \
  SYCL_LOWER_DEFINE(long, lrint##suffix, (T x)) { return __spirv_ocl_rint(U(x)); }                                     \
  SYCL_LOWER_DEFINE(long long, llrint##suffix, (T x)) { return __spirv_ocl_rint(U(x)); }                               \
  SYCL_LOWER_DEFINE(long, lround##suffix, (T x)) { return __spirv_ocl_round(U(x)); }                                   \
  SYCL_LOWER_DEFINE(long long, llround##suffix, (T x)) { return __spirv_ocl_round(U(x)); }                             \
  SYCL_LOWER_DEFINE(T, nan##suffix, (const char *)) { return __builtin_nanf(""); }                                     \
  SYCL_LOWER_DEFINE(T, nexttoward##suffix, (T x, long double y)) {                                                     \
    return x == y || y != y ? y : __spirv_ocl_nextafter(U(x), (U)(x < y ? __builtin_inff() : -__builtin_inff()));      \
  }
#define SYCL_LOWER_STANDARD(arity, name) SYCL_LOWER_REALS(SYCL_LOWER_ARITY_##arity, name)
#define SYCL_LOWER_DEVICE(...)
#define SYCL_LOWER_FORMULA(...)
#include "functions.def"
SYCL_LOWER_STANDARD(2, nextafter) SYCL_LOWER_REALS(SYCL_LOWER_OTHERS, )

// Products and quotients of complex numbers. As in C's Annex G, an infinite operand does not give two NaNs.
template <class T> struct parts {
  T real, imag;
  bool is_nan() const { return real != real && imag != imag; }
  bool is_infinite() const { return sycl::isinf(real) || sycl::isinf(imag); }
  bool is_finite() const { return sycl::isfinite(real) && sycl::isfinite(imag); }
  parts operator*(parts other) const { return {real * other.real - imag * other.imag, real * other.imag + imag * other.real}; }
  parts operator*(T factor) const { return {real * factor, imag * factor}; }
  parts conjugate() const { return {real, -imag}; }
  // The direction of an infinity, and any other number with zeros for its NaNs.
  parts tamed() const {
    bool infinite = is_infinite();
    auto tame = [=](T x) { return infinite || x != x ? sycl::copysign(T(sycl::isinf(x)), x) : x; };
    return {tame(real), tame(imag)};
  }
};

// Clang multiplies in place, and calls this only where that gives two NaNs.
template <class T> parts<T> product(parts<T> z, parts<T> w) {
  return z.is_infinite() || w.is_infinite() ? z.tamed() * w.tamed() * T(__builtin_inff()) : z * w;
}

// Smith's method, which neither overflows nor underflows in the divisor's square.
template <class T> parts<T> quotient(parts<T> z, parts<T> w) {
  bool is_steep = sycl::fabs(w.real) < sycl::fabs(w.imag);
  T large = is_steep ? w.imag : w.real, small = is_steep ? w.real : w.imag, ratio = small / large;
  T first = is_steep ? z.imag : z.real, second = is_steep ? z.real : z.imag;
  T scale = sycl::fmax(sycl::fabs(large), sycl::fmax(sycl::fabs(first), sycl::fabs(second))) > T(0x1p100) ? 0.5f : 1.0f;
  T divisor = large * scale + small * scale * ratio, imag = (second * scale - first * scale * ratio) / divisor;
  parts<T> plain = {(first * scale + second * scale * ratio) / divisor, is_steep ? -imag : imag};
  if (!plain.is_nan()) return plain;
  if (w.real == 0 && w.imag == 0) return z * sycl::copysign(T(__builtin_inff()), w.real);
  if (z.is_infinite() && w.is_finite()) return z.tamed() * w.conjugate() * T(__builtin_inff());
  return w.is_infinite() && z.is_finite() ? z * w.tamed().conjugate() * T(0) : plain;
}

#define SYCL_LOWER_COMPLEX(T, symbol, function)                                                                        \
  SYCL_LOWER_DEFINE(_Complex T, symbol, (T a, T b, T c, T d)) {                                                        \
    auto result = function<T>({a, b}, {c, d});                                                                         \
    return __builtin_complex(result.real, result.imag);                                                                \
  }
SYCL_LOWER_COMPLEX(float, __mulsc3, product) SYCL_LOWER_COMPLEX(double, __muldc3, product)
SYCL_LOWER_COMPLEX(float, __divsc3, quotient) SYCL_LOWER_COMPLEX(double, __divdc3, quotient)

// <cstdlib>.
template <class T> struct division {
  T quotient, remainder;
};
#define SYCL_LOWER_INTEGER(T, prefix)                                                                                  \
  SYCL_LOWER_DEFINE(T, prefix##abs, (T x)) { return x < 0 ? -x : x; }                                                  \
  SYCL_LOWER_DEFINE(division<T>, prefix##div, (T x, T y)) { return {x / y, x % y}; }
SYCL_LOWER_INTEGER(int, ) SYCL_LOWER_INTEGER(long, l) SYCL_LOWER_INTEGER(long long, ll)

// <cstring>. Clang itself makes memcpy, memmove and memset.
template <class T> int compare(const T *a, const T *b, size_t count, bool is_text) {
  for (size_t i = 0; i < count; ++i)
    if (a[i] != b[i] || (is_text && !a[i])) return (a[i] > b[i]) - (a[i] < b[i]);
  return 0;
}
template <class T> const T *find(const T *text, T wanted, size_t count) {
  for (size_t i = 0; i < count; ++i)
    if (text[i] == wanted) return text + i;
  return nullptr;
}
using bytes = const unsigned char *;
SYCL_LOWER_DEFINE(int, memcmp, (const void *a, const void *b, size_t count)) { return compare(bytes(a), bytes(b), count, false); }
SYCL_LOWER_DEFINE(int, strncmp, (const char *a, const char *b, size_t count)) { return compare(bytes(a), bytes(b), count, true); }
SYCL_LOWER_DEFINE(int, strcmp, (const char *a, const char *b)) { return c_strncmp(a, b, -1); }
SYCL_LOWER_DEFINE(int, wmemcmp, (const wchar_t *a, const wchar_t *b, size_t count)) { return compare(a, b, count, false); }
SYCL_LOWER_DEFINE(const void *, memchr, (const void *text, int wanted, size_t count)) {
  return find<unsigned char>(bytes(text), wanted, count);
}
SYCL_LOWER_DEFINE(const wchar_t *, wmemchr, (const wchar_t *text, wchar_t wanted, size_t count)) { return find(text, wanted, count); }
SYCL_LOWER_DEFINE(size_t, strnlen, (const char *text, size_t limit)) {
  size_t length = 0;
  while (length < limit && text[length]) ++length;
  return length;
}
SYCL_LOWER_DEFINE(size_t, strlen, (const char *text)) { return c_strnlen(text, -1); }
SYCL_LOWER_DEFINE(const char *, strchr, (const char *text, int wanted)) { return find<char>(text, wanted, c_strlen(text) + 1); }
SYCL_LOWER_DEFINE(const char *, strrchr, (const char *text, int wanted)) {
  for (size_t i = c_strlen(text) + 1; i-- > 0;)
    if (text[i] == char(wanted)) return text + i;
  return nullptr;
}
SYCL_LOWER_DEFINE(const char *, strstr, (const char *text, const char *wanted)) {
  for (size_t length = c_strlen(wanted); c_strncmp(text, wanted, length); ++text)
    if (!*text) return nullptr;
  return text;
}
inline size_t span(const char *text, const char *letters, bool among) {
  size_t length = 0;
  while (text[length] && bool(c_strchr(letters, text[length])) == among) ++length;
  return length;
}
SYCL_LOWER_DEFINE(size_t, strspn, (const char *text, const char *letters)) { return span(text, letters, true); }
SYCL_LOWER_DEFINE(size_t, strcspn, (const char *text, const char *letters)) { return span(text, letters, false); }
SYCL_LOWER_DEFINE(const char *, strpbrk, (const char *text, const char *letters)) {
  return text += span(text, letters, false), *text ? text : nullptr;
}
SYCL_LOWER_DEFINE(char *, strncpy, (char *target, const char *source, size_t count)) {
  for (size_t i = 0, length = c_strnlen(source, count); i < count; ++i) target[i] = i < length ? source[i] : 0;
  return target;
}
SYCL_LOWER_DEFINE(char *, strcpy, (char *target, const char *source)) { return c_strncpy(target, source, c_strlen(source) + 1); }
SYCL_LOWER_DEFINE(char *, strncat, (char *target, const char *source, size_t count)) {
  size_t length = c_strnlen(source, count);
  return c_strncpy(target + c_strlen(target), source, length)[length] = 0, target;
}
SYCL_LOWER_DEFINE(char *, strcat, (char *target, const char *source)) { return c_strncat(target, source, -1); }

} // namespace detail::c_library
} // namespace _V1
} // namespace sycl

#undef SYCL_LOWER_INTEGER
#undef SYCL_LOWER_COMPLEX
#undef SYCL_LOWER_FORMULA
#undef SYCL_LOWER_DEVICE
#undef SYCL_LOWER_STANDARD
#undef SYCL_LOWER_OTHERS
#undef SYCL_LOWER_ARITY_WITH_EXPONENT
#undef SYCL_LOWER_ARITY_2
#undef SYCL_LOWER_ARITY_1
#undef SYCL_LOWER_REALS
#undef SYCL_LOWER_DEFINE
#endif
