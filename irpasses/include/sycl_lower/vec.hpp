// vec, on the compiler's own vectors.
#pragma once
#include "pointer.hpp"

namespace sycl {
inline namespace _V1 {

template <class T, int N> class vec;

namespace detail {
template <class T> inline constexpr int lanes_of = 1;
template <class T, int N> inline constexpr int lanes_of<vec<T, N>> = N;

template <size_t Size>
using signed_of_size = conditional<Size == 1, int8_t, conditional<Size == 2, int16_t, conditional<Size == 4, int32_t, int64_t>>>;
} // namespace detail

template <class T, int N> class vec {
  static_assert(N == 2 || N == 3 || N == 4 || N == 8 || N == 16, "a vec has 2, 3, 4, 8 or 16 elements");
  using mask = vec<detail::signed_of_size<sizeof(T)>, N>;

  template <class U> void append(int &next, const U &part) {
    if constexpr (detail::lanes_of<U> == 1) lanes[next++] = T(part);
    else
      _Pragma("unroll") for (int i = 0; i < part.size(); ++i) lanes[next++] = part.lanes[i];
  }

public:
  using element_type = T;
  using value_type = T;
  using vector_t = T __attribute__((ext_vector_type(N)));
  vector_t lanes;

  vec() = default;
  explicit constexpr vec(const T &all) : lanes(all) {}
  constexpr vec(vector_t lanes) : lanes(lanes) {}
  template <class... Parts, detail::only_if<sizeof...(Parts) == N && (detail::lanes_of<Parts> + ...) == N> = 0>
  constexpr vec(const Parts &...parts) : lanes{T(parts)...} {}
  template <class... Parts, detail::only_if<(sizeof...(Parts) > 1 && sizeof...(Parts) < N) &&
                                            (detail::lanes_of<Parts> + ...) == N, bool> = true>
  vec(const Parts &...parts) : lanes{} {
    int next = 0;
    (append(next, parts), ...);
  }
  template <class U, detail::only_if<__is_arithmetic(U)> = 0> vec &operator=(const U &all) { return *this = vec(T(all)); }

  static constexpr int size() { return N; }
  static constexpr size_t byte_size() { return sizeof(vector_t); }
  T &operator[](int index) { return reinterpret_cast<T *>(&lanes)[index]; }
  const T &operator[](int index) const { return reinterpret_cast<const T *>(&lanes)[index]; }

#define SYCL_LOWER_LANE(name, index)                                                                                   \
  T &name() { static_assert(index < N); return (*this)[index]; }                                                       \
  const T &name() const { static_assert(index < N); return (*this)[index]; }
  SYCL_LOWER_LANE(x, 0) SYCL_LOWER_LANE(y, 1) SYCL_LOWER_LANE(z, 2) SYCL_LOWER_LANE(w, 3)
  SYCL_LOWER_LANE(r, 0) SYCL_LOWER_LANE(g, 1) SYCL_LOWER_LANE(b, 2) SYCL_LOWER_LANE(a, 3)
  SYCL_LOWER_LANE(s0, 0) SYCL_LOWER_LANE(s1, 1) SYCL_LOWER_LANE(s2, 2) SYCL_LOWER_LANE(s3, 3)
  SYCL_LOWER_LANE(s4, 4) SYCL_LOWER_LANE(s5, 5) SYCL_LOWER_LANE(s6, 6) SYCL_LOWER_LANE(s7, 7)
#undef SYCL_LOWER_LANE

  // A swizzle is a constant copy, so that assigning to one does not compile.
  template <int... Indices> const vec<T, sizeof...(Indices)> swizzle() const { return {T(lanes[Indices])...}; }
  template <class U> vec<U, N> convert() const { return __builtin_convertvector(lanes, typename vec<U, N>::vector_t); }
  template <class Other> Other as() const { return __builtin_bit_cast(Other, *this); }

  void load(size_t offset, const T *source) {
    _Pragma("unroll") for (int i = 0; i < N; ++i) lanes[i] = source[offset * N + i];
  }
  void store(size_t offset, T *target) const {
    _Pragma("unroll") for (int i = 0; i < N; ++i) target[offset * N + i] = lanes[i];
  }

#define SYCL_LOWER_OPERATOR(Result, op)                                                                                \
  friend Result operator op(const vec &a, const vec &b) { return (typename Result::vector_t)(a.lanes op b.lanes); }    \
  friend Result operator op(const vec &a, const T &b) { return a op vec(b); }                                          \
  friend Result operator op(const T &a, const vec &b) { return vec(a) op b; }
#define SYCL_LOWER_ASSIGNING(op)                                                                                       \
  SYCL_LOWER_OPERATOR(vec, op)                                                                                         \
  friend vec &operator op##=(vec &a, const vec &b) { return a = a op b; }                                              \
  friend vec &operator op##=(vec &a, const T &b) { return a = a op b; }
  SYCL_LOWER_ASSIGNING(+) SYCL_LOWER_ASSIGNING(-) SYCL_LOWER_ASSIGNING(*) SYCL_LOWER_ASSIGNING(/)
  SYCL_LOWER_ASSIGNING(%) SYCL_LOWER_ASSIGNING(<<) SYCL_LOWER_ASSIGNING(>>)
  SYCL_LOWER_ASSIGNING(&) SYCL_LOWER_ASSIGNING(|) SYCL_LOWER_ASSIGNING(^)
  SYCL_LOWER_OPERATOR(mask, ==) SYCL_LOWER_OPERATOR(mask, !=) SYCL_LOWER_OPERATOR(mask, &&) SYCL_LOWER_OPERATOR(mask, ||)
  SYCL_LOWER_OPERATOR(mask, <) SYCL_LOWER_OPERATOR(mask, >) SYCL_LOWER_OPERATOR(mask, <=) SYCL_LOWER_OPERATOR(mask, >=)
#undef SYCL_LOWER_ASSIGNING
#undef SYCL_LOWER_OPERATOR
  friend vec operator+(const vec &a) { return a; }
  friend vec operator-(const vec &a) { return -a.lanes; }
  friend vec operator~(const vec &a) { return ~a.lanes; }
  friend mask operator!(const vec &a) { return a == T(0); }
  friend vec &operator++(vec &a) { return a += T(1); }
  friend vec &operator--(vec &a) { return a -= T(1); }
  friend vec operator++(vec &a, int) { vec old = a; return ++a, old; }
  friend vec operator--(vec &a, int) { vec old = a; return --a, old; }
};

template <class T, class... Rest> vec(T, Rest...) -> vec<T, 1 + sizeof...(Rest)>;

#define SYCL_LOWER_VECTORS(name, T)                                                                                    \
  using name##2 = vec<T, 2>; using name##3 = vec<T, 3>; using name##4 = vec<T, 4>;                                     \
  using name##8 = vec<T, 8>; using name##16 = vec<T, 16>;
SYCL_LOWER_VECTORS(char, int8_t) SYCL_LOWER_VECTORS(uchar, uint8_t)
SYCL_LOWER_VECTORS(short, int16_t) SYCL_LOWER_VECTORS(ushort, uint16_t)
SYCL_LOWER_VECTORS(int, int32_t) SYCL_LOWER_VECTORS(uint, uint32_t)
SYCL_LOWER_VECTORS(long, int64_t) SYCL_LOWER_VECTORS(ulong, uint64_t)
SYCL_LOWER_VECTORS(half, half) SYCL_LOWER_VECTORS(float, float) SYCL_LOWER_VECTORS(double, double)
#undef SYCL_LOWER_VECTORS

} // namespace _V1
} // namespace sycl
