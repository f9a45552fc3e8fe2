// accessor and local_accessor: a pointer and a shape.
#pragma once
#include "pointer.hpp"
#include "range.hpp"
#include "special.hpp"

namespace sycl {
inline namespace _V1 {
namespace detail {

// What is left of a view of N dimensions after its first subscripts.
template <class T, int N> struct slice {
  T *first;
  size_t row;
  decltype(auto) operator[](size_t index) const {
    if constexpr (N == 1) return first[index];
    else return slice<T, 1>{first + index * row, 1};
  }
};

template <class T, int N, access::address_space Space> class view {
protected:
  T *data = nullptr;
  range<N> extents;

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  template <access::decorated Decorated> using accessor_ptr = multi_ptr<T, Space, Decorated>;

  T &operator[](id<N> index) const { return data[linear_index(index, extents)]; }
  template <class I, only_if<__is_integral(I) || __is_enum(I)> = 0> decltype(auto) operator[](I index) const {
    if constexpr (N == 1) return data[index];
    else return slice<T, N - 1>{data + index * extents[1] * (N == 3 ? extents[N - 1] : 1), extents[N - 1]};
  }

  range<N> get_range() const { return extents; }
  size_t size() const { return extents.size(); }
  size_t byte_size() const { return size() * sizeof(T); }
  bool empty() const { return size() == 0; }
  T *begin() const { return data; }
  T *end() const { return data + size(); }
  template <access::decorated Decorated> accessor_ptr<Decorated> get_multi_ptr() const { return data; }
  accessor_ptr<access::decorated::legacy> get_pointer() const { return data; }
};

template <class T, access_mode Mode> using accessed = conditional<Mode == access_mode::read, const T, T>;

} // namespace detail

template <class T, int N = 1, access_mode Mode = __is_const(T) ? access_mode::read : access_mode::read_write,
          target Target = target::device>
class accessor : public detail::view<detail::accessed<T, Mode>, N, access::address_space::global_space> {
  SYCL_LOWER_SPECIAL_CLASS;

public:
  void __init(detail::accessed<T, Mode> *data, range<N> shape) { this->data = data, this->extents = shape; }
};

template <class T, int N = 1> class local_accessor : public detail::view<T, N, access::address_space::local_space> {
  SYCL_LOWER_SPECIAL_CLASS;

public:
  void __init(SYCL_LOWER_LOCAL T *data, range<N> shape) { this->data = data, this->extents = shape; }
};

} // namespace _V1
} // namespace sycl
