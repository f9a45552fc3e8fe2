// The functions of C's library that the standard headers call. Each is defined under the symbol that such a call
// has, and under another name. Clang emits only those that a kernel reaches.
// They keep their debug info: clang makes invalid IR of a function that has it in one declaration only.
// The standard headers include this one through our __config, bits/c++config.h and string.h.
#pragma once

extern "C++" { // a program may include <string.h> inside extern "C"
#include "device_functions.hpp"

namespace sycl::c_library {

using size_t = __SIZE_TYPE__;

#define SYCL_LOWER_DEFINE(Result, symbol, parameters)                                                                  \
  inline Result c_##symbol parameters __asm__(#symbol);                                                                \
  inline Result c_##symbol parameters

// <cmath>. On the device, long double is double.
#define SYCL_LOWER_REALS(define, ...) define(float, float, f, __VA_ARGS__) define(double, double, , __VA_ARGS__) \
                                      define(long double, double, l, __VA_ARGS__)
#define SYCL_LOWER_ARITY_1(T, U, suffix, name)                                                                         \
  SYCL_LOWER_DEFINE(T, name##suffix, (T x)) { return __spirv_ocl_##name(U(x)); }
#define SYCL_LOWER_ARITY_2(T, U, suffix, name)                                                                         \
  SYCL_LOWER_DEFINE(T, name##suffix, (T x, T y)) { return __spirv_ocl_##name(U(x), U(y)); }
#define SYCL_LOWER_ARITY_WITH_EXPONENT(T, U, suffix, name)                                                             \
  SYCL_LOWER_DEFINE(T, name##suffix, (T x, int n)) { return __spirv_ocl_##name(U(x), n); }
#define SYCL_LOWER_OTHERS(T, U, suffix, ...)                                                                           \
  SYCL_LOWER_DEFINE(T, fma##suffix, (T x, T y, T z)) { return __spirv_ocl_fma(U(x), U(y), U(z)); }                     \
  SYCL_LOWER_DEFINE(T, frexp##suffix, (T x, int *exponent)) { return __spirv_ocl_frexp(U(x), exponent); }              \
  SYCL_LOWER_DEFINE(T, modf##suffix, (T x, T *integral)) {                                                             \
    U part, rest = __spirv_ocl_modf(U(x), &part);                                                                      \
    return *integral = part, rest;                                                                                     \
  }                                                                                                                    \
  SYCL_LOWER_DEFINE(T, remquo##suffix, (T x, T y, int *quotient)) { return __spirv_ocl_remquo(U(x), U(y), quotient); } \
  SYCL_LOWER_DEFINE(int, ilogb##suffix, (T x)) {                                                                       \
    return x != x || x == 0 ? -__INT_MAX__ - 1 : __spirv_ocl_ilogb(U(x));                                              \
  }                                                                                                                    \
  SYCL_LOWER_DEFINE(T, scalbn##suffix, (T x, int n)) { return __spirv_ocl_ldexp(U(x), n); }                            \
  SYCL_LOWER_DEFINE(T, scalbln##suffix, (T x, long n)) {                                                               \
    return __spirv_ocl_ldexp(U(x), n < -9999 ? -9999 : n > 9999 ? 9999 : int(n));                                      \
  }                                                                                                                    \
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

// What clang calls for complex numbers if it lacks -fcomplex-arithmetic=improved. The formulas are that option's.
#define SYCL_LOWER_COMPLEX(T, multiply, divide)                                                                        \
  SYCL_LOWER_DEFINE(_Complex T, multiply, (T a, T b, T c, T d)) { return {a * c - b * d, a * d + b * c}; }             \
  SYCL_LOWER_DEFINE(_Complex T, divide, (T a, T b, T c, T d)) {                                                        \
    if (__spirv_ocl_fabs(c) < __spirv_ocl_fabs(d)) return {(b + a * (c / d)) / (d + c * (c / d)),                      \
                                                           (b * (c / d) - a) / (d + c * (c / d))};                     \
    return {(a + b * (d / c)) / (c + d * (d / c)), (b - a * (d / c)) / (c + d * (d / c))};                             \
  }
SYCL_LOWER_COMPLEX(float, __mulsc3, __divsc3) SYCL_LOWER_COMPLEX(double, __muldc3, __divdc3)

// <cstdlib>.
template <class Whole> struct division {
  Whole quotient, remainder;
};
#define SYCL_LOWER_INTEGER(T, prefix)                                                                                  \
  SYCL_LOWER_DEFINE(T, prefix##abs, (T x)) { return x < 0 ? -x : x; }                                                  \
  SYCL_LOWER_DEFINE(division<T>, prefix##div, (T x, T y)) { return {x / y, x % y}; }
SYCL_LOWER_INTEGER(int, ) SYCL_LOWER_INTEGER(long, l) SYCL_LOWER_INTEGER(long long, ll)

// <cstring>. Clang itself makes memcpy, memmove and memset.
// libc++ hands arrays of ints to wmemcmp and wmemchr, so these read a unit whatever its type in memory.
template <class Unit> int compare(const Unit *first, const Unit *second, size_t count, bool is_text) {
  using any [[gnu::may_alias]] = Unit;
  const any *a = first, *b = second;
  for (size_t i = 0; i < count; ++i)
    if (a[i] != b[i] || (is_text && !a[i])) return (a[i] > b[i]) - (a[i] < b[i]);
  return 0;
}
template <class Unit> const Unit *find(const Unit *text, Unit wanted, size_t count) {
  using any [[gnu::may_alias]] = Unit;
  const any *units = text;
  for (size_t i = 0; i < count; ++i)
    if (units[i] == wanted) return text + i;
  return nullptr;
}
using bytes = const unsigned char *;
SYCL_LOWER_DEFINE(int, memcmp, (const void *a, const void *b, size_t count)) {
  return compare(bytes(a), bytes(b), count, false);
}
SYCL_LOWER_DEFINE(int, strncmp, (const char *a, const char *b, size_t count)) {
  return compare(bytes(a), bytes(b), count, true);
}
SYCL_LOWER_DEFINE(int, strcmp, (const char *a, const char *b)) { return c_strncmp(a, b, -1); }
SYCL_LOWER_DEFINE(int, wmemcmp, (const wchar_t *a, const wchar_t *b, size_t count)) {
  return compare(a, b, count, false);
}
SYCL_LOWER_DEFINE(const void *, memchr, (const void *text, int wanted, size_t count)) {
  return find<unsigned char>(bytes(text), wanted, count);
}
SYCL_LOWER_DEFINE(const wchar_t *, wmemchr, (const wchar_t *text, wchar_t wanted, size_t count)) {
  return find(text, wanted, count);
}
SYCL_LOWER_DEFINE(size_t, strnlen, (const char *text, size_t limit)) {
  size_t length = 0;
  while (length < limit && text[length]) ++length;
  return length;
}
SYCL_LOWER_DEFINE(size_t, strlen, (const char *text)) { return c_strnlen(text, -1); }
SYCL_LOWER_DEFINE(const char *, strchr, (const char *text, int wanted)) {
  return find<char>(text, wanted, c_strlen(text) + 1);
}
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
SYCL_LOWER_DEFINE(char *, strcpy, (char *target, const char *source)) {
  return c_strncpy(target, source, c_strlen(source) + 1);
}
SYCL_LOWER_DEFINE(char *, strncat, (char *target, const char *source, size_t count)) {
  size_t length = c_strnlen(source, count);
  return c_strncpy(target + c_strlen(target), source, length)[length] = 0, target;
}
SYCL_LOWER_DEFINE(char *, strcat, (char *target, const char *source)) { return c_strncat(target, source, -1); }

} // namespace sycl::c_library
}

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
