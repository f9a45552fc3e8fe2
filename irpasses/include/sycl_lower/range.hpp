// range, id and item.
#pragma once
#include "base.hpp"

SYCL_LOWER_BEGIN_NODEBUG
namespace sycl {
inline namespace _V1 {
namespace detail {

// What range and id share: N numbers, and operators that work on each.
template <class Self, int N> struct coordinates {
  static_assert(N >= 1 && N <= 3, "SYCL has one to three dimensions");
  static constexpr int dimensions = N;
  size_t values[N];

  constexpr size_t get(int dimension) const { return values[dimension]; }
  constexpr size_t operator[](int dimension) const { return values[dimension]; }
  constexpr size_t &operator[](int dimension) { return values[dimension]; }

  template <class F> static constexpr Self generate(F value_of) {
    if constexpr (N == 1) return Self(value_of(0));
    else if constexpr (N == 2) return Self(value_of(0), value_of(1));
    else return Self(value_of(0), value_of(1), value_of(2));
  }

  friend constexpr bool operator==(const Self &a, const Self &b) {
    return a[0] == b[0] && a[N / 2] == b[N / 2] && a[N - 1] == b[N - 1];
  }
  friend constexpr bool operator!=(const Self &a, const Self &b) { return !(a == b); }

#define SYCL_LOWER_OPERATOR(op)                                                                                        \
  friend constexpr Self operator op(const Self &a, const Self &b) {                                                    \
    return generate([&](int d) -> size_t { return a[d] op b[d]; });                                                    \
  }                                                                                                                    \
  template <class T, only_if<__is_integral(T) || __is_enum(T)> = 0>                                                    \
  friend constexpr Self operator op(const Self &a, T b) {                                                              \
    return generate([&](int d) -> size_t { return a[d] op size_t(b); });                                               \
  }                                                                                                                    \
  template <class T, only_if<__is_integral(T) || __is_enum(T)> = 0>                                                    \
  friend constexpr Self operator op(T a, const Self &b) {                                                              \
    return generate([&](int d) -> size_t { return size_t(a) op b[d]; });                                               \
  }
#define SYCL_LOWER_ASSIGNING(op)                                                                                       \
  SYCL_LOWER_OPERATOR(op)                                                                                              \
  template <class T> friend constexpr Self &operator op##=(Self &a, const T &b) { return a = a op b; }
  SYCL_LOWER_ASSIGNING(+) SYCL_LOWER_ASSIGNING(-) SYCL_LOWER_ASSIGNING(*) SYCL_LOWER_ASSIGNING(/)
  SYCL_LOWER_ASSIGNING(%) SYCL_LOWER_ASSIGNING(<<) SYCL_LOWER_ASSIGNING(>>)
  SYCL_LOWER_ASSIGNING(&) SYCL_LOWER_ASSIGNING(|) SYCL_LOWER_ASSIGNING(^)
  SYCL_LOWER_OPERATOR(<) SYCL_LOWER_OPERATOR(>) SYCL_LOWER_OPERATOR(<=) SYCL_LOWER_OPERATOR(>=)
  // An id<1> keeps C++'s own && and ||, so that `i < n && data[i]` reads only inside the array.
#define SYCL_LOWER_LOGICAL(op, bitwise)                                                                                \
  template <class A, class B,                                                                                          \
            only_if<(__is_same(A, Self) || __is_same(B, Self)) &&                                                      \
                    !(__is_convertible(A, size_t) && __is_convertible(B, size_t))> = 0>                                \
  friend constexpr Self operator op(const A &a, const B &b) {                                                          \
    return (Self() + a > 0) bitwise (Self() + b > 0);                                                                  \
  }
  SYCL_LOWER_LOGICAL(&&, &) SYCL_LOWER_LOGICAL(||, |)
#undef SYCL_LOWER_LOGICAL
#undef SYCL_LOWER_ASSIGNING
#undef SYCL_LOWER_OPERATOR
  friend constexpr Self operator+(const Self &a) { return a; }
  friend constexpr Self operator-(const Self &a) { return 0 - a; }
  friend constexpr Self &operator++(Self &a) { return a += 1; }
  friend constexpr Self &operator--(Self &a) { return a -= 1; }
  friend constexpr Self operator++(Self &a, int) { return ++a - 1; }
  friend constexpr Self operator--(Self &a, int) { return --a + 1; }
};

} // namespace detail

#define SYCL_LOWER_CONSTRUCTORS(Class)                                                                                 \
  using base = detail::coordinates<Class<N>, N>;                                                                       \
  constexpr Class() : base{} {}                                                                                        \
  template <int M = N, detail::only_if<M == 1> = 0> constexpr Class(size_t a) : base{{a}} {}                           \
  template <int M = N, detail::only_if<M == 2> = 0> constexpr Class(size_t a, size_t b) : base{{a, b}} {}              \
  template <int M = N, detail::only_if<M == 3> = 0> constexpr Class(size_t a, size_t b, size_t c) : base{{a, b, c}} {}

template <int N = 1> class range : public detail::coordinates<range<N>, N> {
public:
  SYCL_LOWER_CONSTRUCTORS(range)
  constexpr size_t size() const {
    return this->values[0] * (N > 1 ? this->values[N / 2] : 1) * (N > 2 ? this->values[N - 1] : 1);
  }
};

template <int N, bool WithOffset> class item;

template <int N = 1> class id : public detail::coordinates<id<N>, N> {
public:
  SYCL_LOWER_CONSTRUCTORS(id)
  constexpr id(const range<N> &other) : id(base::generate([&](int d) { return other[d]; })) {}
  template <bool WithOffset> constexpr id(const item<N, WithOffset> &other) : id(other.get_id()) {}
  constexpr operator detail::conditional<N == 1, size_t, detail::no_conversion>() const { return this->values[0]; }

  template <class T, detail::only_if<N == 1 && __is_integral(T)> = 0>
  friend constexpr bool operator==(const id &a, T b) {
    return a[0] == size_t(b);
  }
  template <class T, detail::only_if<N == 1 && __is_integral(T)> = 0>
  friend constexpr bool operator!=(const id &a, T b) {
    return a[0] != size_t(b);
  }
  template <class T, detail::only_if<N == 1 && __is_integral(T)> = 0>
  friend constexpr bool operator==(T a, const id &b) {
    return size_t(a) == b[0];
  }
  template <class T, detail::only_if<N == 1 && __is_integral(T)> = 0>
  friend constexpr bool operator!=(T a, const id &b) {
    return size_t(a) != b[0];
  }
  constexpr explicit operator range<N>() const { return range<N>::generate([&](int d) { return this->values[d]; }); }
};
#undef SYCL_LOWER_CONSTRUCTORS

range(size_t) -> range<1>;
range(size_t, size_t) -> range<2>;
range(size_t, size_t, size_t) -> range<3>;
id(size_t) -> id<1>;
id(size_t, size_t) -> id<2>;
id(size_t, size_t, size_t) -> id<3>;

namespace detail {
template <int N> constexpr size_t linear_index(const id<N> &index, const range<N> &extents) {
  if constexpr (N == 1) return index.values[0];
  else if constexpr (N == 2) return index.values[0] * extents.values[1] + index.values[1];
  else return (index.values[0] * extents.values[1] + index.values[1]) * extents.values[2] + index.values[2];
}
} // namespace detail

template <int N = 1, bool WithOffset = true> class item {
  id<N> index;
  range<N> extents;

public:
  static constexpr int dimensions = N;
  constexpr item(const id<N> &index, const range<N> &extents) : index(index), extents(extents) {}
  constexpr operator item<N, !WithOffset>() const { return {index, extents}; }
  constexpr operator detail::conditional<N == 1, size_t, detail::no_conversion>() const { return index[0]; }

  constexpr id<N> get_id() const { return index; }
  constexpr size_t get_id(int dimension) const { return index[dimension]; }
  constexpr size_t operator[](int dimension) const { return index[dimension]; }
  constexpr range<N> get_range() const { return extents; }
  constexpr size_t get_range(int dimension) const { return extents[dimension]; }
  constexpr size_t get_linear_id() const { return detail::linear_index(index, extents); }
  constexpr id<N> get_offset() const { return {}; }
  constexpr bool operator==(const item &other) const { return index == other.index && extents == other.extents; }
  constexpr bool operator!=(const item &other) const { return !(*this == other); }
};

template <int N = 1> class nd_range {
  range<N> global, local;

public:
  static constexpr int dimensions = N;
  constexpr nd_range(range<N> global, range<N> local) : global(global), local(local) {}
  constexpr range<N> get_global_range() const { return global; }
  constexpr range<N> get_local_range() const { return local; }
  constexpr range<N> get_group_range() const { return global / local; }
  constexpr id<N> get_offset() const { return {}; }
  constexpr bool operator==(const nd_range &other) const { return global == other.global && local == other.local; }
  constexpr bool operator!=(const nd_range &other) const { return !(*this == other); }
};

} // namespace _V1
} // namespace sycl
SYCL_LOWER_END_NODEBUG
