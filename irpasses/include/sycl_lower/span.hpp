// span, and the iterator with which it and the accessors run backwards.
#pragma once
#include "base.hpp"

namespace std {
enum class byte : unsigned char;
}

namespace sycl {
inline namespace _V1 {

inline constexpr size_t dynamic_extent = size_t(-1);
template <class T, size_t Extent = dynamic_extent> class span;

namespace detail {

// std::reverse_iterator, whose header takes longer to compile than all of ours.
template <class T> class reversed {
  T *following = nullptr;

public:
  using value_type = __remove_cv(T);
  using difference_type = ptrdiff_t;
  using pointer = T *;
  using reference = T &;

  reversed() = default;
  constexpr explicit reversed(T *following) : following(following) {}
  constexpr operator reversed<const T>() const { return reversed<const T>(following); }
  constexpr T *base() const { return following; }
  constexpr T &operator*() const { return following[-1]; }
  constexpr T *operator->() const { return following - 1; }
  constexpr T &operator[](ptrdiff_t count) const { return following[-1 - count]; }
  constexpr reversed &operator+=(ptrdiff_t count) { return following -= count, *this; }
  constexpr reversed &operator-=(ptrdiff_t count) { return following += count, *this; }
  constexpr reversed &operator++() { return *this += 1; }
  constexpr reversed &operator--() { return *this -= 1; }
  constexpr reversed operator++(int) { return reversed(following--); }
  constexpr reversed operator--(int) { return reversed(following++); }
  friend constexpr reversed operator+(reversed at, ptrdiff_t count) { return at += count; }
  friend constexpr reversed operator+(ptrdiff_t count, reversed at) { return at += count; }
  friend constexpr reversed operator-(reversed at, ptrdiff_t count) { return at -= count; }
  friend constexpr ptrdiff_t operator-(reversed left, reversed right) { return right.following - left.following; }
#define SYCL_LOWER_COMPARISON(op)                                                                                      \
  friend constexpr bool operator op(reversed left, reversed right) { return right.following op left.following; }
  SYCL_LOWER_COMPARISON(==) SYCL_LOWER_COMPARISON(!=) SYCL_LOWER_COMPARISON(<)
  SYCL_LOWER_COMPARISON(<=) SYCL_LOWER_COMPARISON(>) SYCL_LOWER_COMPARISON(>=)
#undef SYCL_LOWER_COMPARISON
};

// The types and iterators of a class whose elements lie between its begin() and its end().
template <class Derived, class T> class contiguous {
  constexpr const Derived &self() const { return static_cast<const Derived &>(*this); }

public:
  using reference = T &;
  using const_reference = const T &;
  using iterator = T *;
  using const_iterator = const T *;
  using reverse_iterator = reversed<T>;
  using const_reverse_iterator = reversed<const T>;
  using difference_type = ptrdiff_t;
  using size_type = size_t;

  constexpr bool empty() const { return self().size() == 0; }
  constexpr T *end() const { return self().begin() + self().size(); }
  constexpr const T *cbegin() const { return self().begin(); }
  constexpr const T *cend() const { return end(); }
  constexpr reverse_iterator rbegin() const { return reverse_iterator(end()); }
  constexpr reverse_iterator rend() const { return reverse_iterator(self().begin()); }
  constexpr const_reverse_iterator crbegin() const { return const_reverse_iterator(end()); }
  constexpr const_reverse_iterator crend() const { return const_reverse_iterator(self().begin()); }
};

template <class From, class To> using if_viewable = only_if<__is_convertible(From (*)[], To (*)[])>;
template <class Container> using element_in = __remove_reference_t(decltype(*declval<Container &>().data()));

} // namespace detail

template <class T, size_t Extent> class span : public detail::contiguous<span<T, Extent>, T> {
  T *start = nullptr;
  size_t length = 0;

public:
  using element_type = T;
  using value_type = __remove_cv(T);
  using pointer = T *;
  using const_pointer = const T *;
  static constexpr size_t extent = Extent;

  span() = default;
  constexpr span(T *first, size_t count) : start(first), length(count) {}
  template <class U, detail::if_viewable<U, T> = 0> constexpr span(T *first, U *last) : span(first, last - first) {}
  template <size_t N, detail::only_if<Extent == dynamic_extent || Extent == N> = 0>
  constexpr span(detail::only_if<true, T> (&array)[N]) : span(array, N) {}
  template <class Container, detail::if_viewable<detail::element_in<Container>, T> = 0>
  constexpr span(Container &&whole) : span(whole.data(), whole.size()) {}

  constexpr T *data() const { return start; }
  constexpr T *begin() const { return start; }
  constexpr size_t size() const { return Extent == dynamic_extent ? length : Extent; }
  constexpr size_t size_bytes() const { return size() * sizeof(T); }
  constexpr T &operator[](size_t index) const { return start[index]; }
  constexpr T &front() const { return start[0]; }
  constexpr T &back() const { return start[size() - 1]; }

  constexpr span<T> first(size_t count) const { return {start, count}; }
  constexpr span<T> last(size_t count) const { return {this->end() - count, count}; }
  constexpr span<T> subspan(size_t offset, size_t count = dynamic_extent) const {
    return {start + offset, count == dynamic_extent ? size() - offset : count};
  }
  template <size_t Count> constexpr span<T, Count> first() const { return first(Count); }
  template <size_t Count> constexpr span<T, Count> last() const { return last(Count); }
  template <size_t Offset, size_t Count = dynamic_extent>
  constexpr span<T, Count != dynamic_extent || Extent == dynamic_extent ? Count : Extent - Offset> subspan() const {
    return subspan(Offset, Count);
  }
};

template <class T, size_t N> span(T (&)[N]) -> span<T, N>;
template <template <class, size_t> class Array, class T, size_t N> span(Array<T, N> &) -> span<T, N>;
template <template <class, size_t> class Array, class T, size_t N> span(const Array<T, N> &) -> span<const T, N>;
template <class T, size_t N> span(span<T, N> &) -> span<T, N>;
template <class T, size_t N> span(const span<T, N> &) -> span<T, N>;
template <class Container> span(Container &) -> span<detail::element_in<Container>>;

template <class T, size_t N> span<const std::byte, N == dynamic_extent ? N : N * sizeof(T)> as_bytes(span<T, N> whole) {
  return {reinterpret_cast<const std::byte *>(whole.data()), whole.size_bytes()};
}
template <class T, size_t N, detail::only_if<!__is_const(T)> = 0>
span<std::byte, N == dynamic_extent ? N : N * sizeof(T)> as_writable_bytes(span<T, N> whole) {
  return {reinterpret_cast<std::byte *>(whole.data()), whole.size_bytes()};
}

} // namespace _V1
} // namespace sycl
