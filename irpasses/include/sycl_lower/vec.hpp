// vec, on the compiler's own vectors, and its swizzles.
#pragma once
#include "pointer.hpp"
#include "rounding.hpp"
#include "shape.hpp"

SYCL_LOWER_BEGIN_NODEBUG
namespace sycl {
inline namespace _V1 {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3, r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

namespace detail {

// SYCL aligns a vec to its size, but to 64 bytes at most.
template <class T, int N> struct vector_storage {
  static constexpr size_t size = sizeof(T) * (N == 3 ? 4 : N);
  typedef T type __attribute__((ext_vector_type(N), aligned(size < 64 ? size : 64)));
};
template <class T> struct vector_storage<T, 1> {
  using type = T;
};

template <class Parent, int... Indices> class swizzled;

// The members that a vec and a swizzle of one both have. Each defines get_lane and operator[].
template <class Self, class T, int N> class vector_members {
  constexpr Self &self() { return static_cast<Self &>(*this); }
  constexpr const Self &self() const { return static_cast<const Self &>(*this); }

  // lo, hi, even and odd take a vec of three for one of four.
  template <int First, int Step> struct half_of {
    template <class Index, Index... Indices> struct lanes {
      template <class Whole> static constexpr decltype(auto) in(Whole &&whole) {
        return static_cast<Whole &&>(whole).template swizzle<First + Step * Indices...>();
      }
    };
  };
  template <int First, int Step>
  using half = __make_integer_seq<half_of<First, Step>::template lanes, int, (N + 1) / 2>;

public:
  using lane_shape = vec_shape<T, N>;
  using element_type = T;
  using value_type = T;

  static constexpr int size() { return N; }
  static constexpr size_t byte_size() { return sizeof(T) * (N == 3 ? 4 : N); }
  static constexpr size_t get_count() { return N; }
  static constexpr size_t get_size() { return byte_size(); }
  constexpr operator conditional<N == 1, T, no_conversion>() const { return self().get_lane(0); }

#define SYCL_LOWER_LANE(name)                                                                                          \
  decltype(auto) name() { static_assert(elem::name < N); return self()[elem::name]; }                                  \
  decltype(auto) name() const { static_assert(elem::name < N); return self()[elem::name]; }
  SYCL_LOWER_LANE(x) SYCL_LOWER_LANE(y) SYCL_LOWER_LANE(z) SYCL_LOWER_LANE(w)
  SYCL_LOWER_LANE(r) SYCL_LOWER_LANE(g) SYCL_LOWER_LANE(b) SYCL_LOWER_LANE(a)
  SYCL_LOWER_LANE(s0) SYCL_LOWER_LANE(s1) SYCL_LOWER_LANE(s2) SYCL_LOWER_LANE(s3)
  SYCL_LOWER_LANE(s4) SYCL_LOWER_LANE(s5) SYCL_LOWER_LANE(s6) SYCL_LOWER_LANE(s7)
  SYCL_LOWER_LANE(s8) SYCL_LOWER_LANE(s9) SYCL_LOWER_LANE(sA) SYCL_LOWER_LANE(sB)
  SYCL_LOWER_LANE(sC) SYCL_LOWER_LANE(sD) SYCL_LOWER_LANE(sE) SYCL_LOWER_LANE(sF)
#undef SYCL_LOWER_LANE

#define SYCL_LOWER_HALF(name, first, step)                                                                             \
  constexpr decltype(auto) name() & { return half<first, step>::in(self()); }                                          \
  constexpr decltype(auto) name() const & { return half<first, step>::in(self()); }
  SYCL_LOWER_HALF(lo, 0, 1) SYCL_LOWER_HALF(hi, (N + 1) / 2, 1) SYCL_LOWER_HALF(even, 0, 2) SYCL_LOWER_HALF(odd, 1, 2)
#undef SYCL_LOWER_HALF

#ifdef SYCL_SIMPLE_SWIZZLES
#include "simple_swizzles.def"
#endif

  template <class U, rounding_mode Mode = rounding_mode::automatic> vec<U, N> convert() const {
    if constexpr (Mode == rounding_mode::automatic && lane_shape::is_builtin_vector &&
                  vec_shape<U, N>::is_builtin_vector)
      return __builtin_convertvector(builtin_vector<lane_shape>(self()), typename vec<U, N>::vector_t);
    else return generate<vec<U, N>>([&](int i) { return rounded<U, Mode>(self().get_lane(i)); });
  }
  template <class Other> Other as() const {
    const vec<T, N> whole = self();
    return __builtin_bit_cast(Other, whole);
  }

  void load(size_t offset, const T *source) {
    self() = generate<vec<T, N>>([&](int i) { return source[offset * N + i]; });
  }
  void store(size_t offset, T *target) const {
    const vec<T, N> whole = self();
    lanes<N>::each([&](int i) { target[offset * N + i] = whole.get_lane(i); });
  }
};

// A view of some lanes of a vec that can be written.
template <class Parent, int... Indices>
class swizzled : public vector_members<swizzled<Parent, Indices...>, element_of<Parent>, sizeof...(Indices)> {
  using T = element_of<Parent>;
  using value = vec<T, sizeof...(Indices)>;
  Parent *parent;

  static constexpr int in_parent(int index) {
    int position = 0, found = 0;
    return ((found = position++ == index ? Indices : found), ...), found;
  }
  template <int Index> static constexpr int uses = (... + (Indices == Index));

public:
  constexpr explicit swizzled(Parent *parent) : parent(parent) {}
  swizzled(const swizzled &) = default;
  constexpr operator value() const { return value(parent->get_lane(Indices)...); }
  constexpr T get_lane(int index) const { return parent->get_lane(in_parent(index)); }
  T &operator[](int index) const { return (*parent)[in_parent(index)]; }
  template <int... Chosen> constexpr swizzled<Parent, in_parent(Chosen)...> swizzle() const {
    return swizzled<Parent, in_parent(Chosen)...>(parent);
  }

  // The whole right side is read first, since it may be a view of the same vec.
  template <class U, only_if<fits<vec_shape<T, sizeof...(Indices)>, U>> = 0>
  const swizzled &operator=(const U &source) const {
    static_assert(((uses<Indices> == 1) && ...), "a swizzle that repeats a lane cannot be assigned to");
    const value whole = generate<value>([&](int i) { return lane<T>(source, i); });
    int position = 0;
    (parent->set_lane(Indices, whole.get_lane(position++)), ...);
    return *this;
  }
  const swizzled &operator=(const swizzled &source) const { return *this = source.operator value(); }
};

} // namespace detail

template <class T, int N> class vec : public detail::vector_members<vec<T, N>, T, N> {
  static_assert((N >= 1 && N <= 4) || N == 8 || N == 16, "a vec has 1, 2, 3, 4, 8 or 16 elements");
  // The compiler's vectors hold numbers only, and would pack bools into bits.
  using stored = detail::conditional<__is_arithmetic(T) && !__is_same(T, bool), T, detail::unsigned_of_size<sizeof(T)>>;
  static constexpr stored to_stored(T element) { return __builtin_bit_cast(stored, element); }

public:
  using vector_t = typename detail::vector_storage<stored, N>::type;
  vector_t lanes;

  vec() = default;
  explicit constexpr vec(const T &all) : lanes(to_stored(all)) {}
  constexpr vec(detail::conditional<vec::lane_shape::is_builtin_vector, vector_t, detail::no_conversion> lanes)
      : lanes(lanes) {}
  template <class... Parts, detail::only_if<sizeof...(Parts) == N && (!detail::lanes_of<Parts> && ...) &&
                                            detail::elements_in<T, Parts...> == N> = 0>
  constexpr vec(const Parts &...parts) : lanes{to_stored(T(parts))...} {}
  template <class... Parts, detail::only_if<(sizeof...(Parts) > 1) && (detail::lanes_of<Parts> || ...) &&
                                            detail::elements_in<T, Parts...> == N, bool> = true>
  constexpr vec(const Parts &...parts)
      : vec(detail::generate<vec>([&](int i) { return detail::element_among<T>(i, parts...); })) {}
  template <class U, detail::only_if<!detail::lanes_of<U> && __is_convertible(U, T)> = 0> vec &operator=(const U &all) {
    return *this = vec(T(all));
  }

  constexpr T get_lane([[maybe_unused]] int index) const {
    if constexpr (N == 1) return __builtin_bit_cast(T, lanes);
    else return __builtin_bit_cast(T, stored(lanes[index]));
  }
  void set_lane([[maybe_unused]] int index, T element) {
    if constexpr (N == 1) lanes = to_stored(element);
    else lanes[index] = to_stored(element);
  }
  T &operator[](int index) { return reinterpret_cast<T *>(&lanes)[index]; }
  const T &operator[](int index) const { return reinterpret_cast<const T *>(&lanes)[index]; }

  template <int... Indices> constexpr detail::swizzled<vec, Indices...> swizzle() & {
    static_assert(((Indices >= 0 && Indices < N + (N == 3)) && ...), "the vec has no such lane");
    return detail::swizzled<vec, Indices...>(this);
  }
  // Of a constant or a temporary it is a constant copy, which cannot dangle or be assigned to.
  template <int... Indices> constexpr const vec<T, sizeof...(Indices)> swizzle() const & {
    return vec(*this).template as_variable<Indices...>();
  }

private:
  template <int... Indices> constexpr vec<T, sizeof...(Indices)> as_variable() { return swizzle<Indices...>(); }
};

template <class T, class... Rest, detail::only_if<!detail::lanes_of<T>> = 0>
vec(T, Rest...) -> vec<T, 1 + sizeof...(Rest)>;
template <class Parent, int... Indices>
vec(detail::swizzled<Parent, Indices...>) -> vec<detail::element_of<Parent>, sizeof...(Indices)>;

#define SYCL_LOWER_ALIASES(Class, prefix, name, T)                                                                     \
  using prefix##name##2 = Class<T, 2>; using prefix##name##3 = Class<T, 3>; using prefix##name##4 = Class<T, 4>;       \
  using prefix##name##8 = Class<T, 8>; using prefix##name##16 = Class<T, 16>;
#define SYCL_LOWER_VECTORS(name, T) SYCL_LOWER_ALIASES(vec, , name, T) SYCL_LOWER_ALIASES(marray, m, name, T)
SYCL_LOWER_VECTORS(char, int8_t) SYCL_LOWER_VECTORS(uchar, uint8_t)
SYCL_LOWER_VECTORS(short, int16_t) SYCL_LOWER_VECTORS(ushort, uint16_t)
SYCL_LOWER_VECTORS(int, int32_t) SYCL_LOWER_VECTORS(uint, uint32_t)
SYCL_LOWER_VECTORS(long, int64_t) SYCL_LOWER_VECTORS(ulong, uint64_t)
SYCL_LOWER_VECTORS(half, half) SYCL_LOWER_VECTORS(float, float) SYCL_LOWER_VECTORS(double, double)
SYCL_LOWER_ALIASES(marray, m, bool, bool)
#undef SYCL_LOWER_VECTORS
#undef SYCL_LOWER_ALIASES

} // namespace _V1
} // namespace sycl
SYCL_LOWER_END_NODEBUG
