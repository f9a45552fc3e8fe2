// accessor and local_accessor: a pointer, a shape and strides.
#pragma once
#include "checks.hpp"
#include "pointer.hpp"
#include "range.hpp"
#include "span.hpp"
#include "special.hpp"

namespace sycl {
inline namespace _V1 {
namespace detail {

// The distances between neighbours along each dimension, in elements.
template <int N> struct strides {
  ptrdiff_t values[N];
};

// What is left of a view after its first subscripts.
template <class T, int N> struct slice {
  T *first;
  ptrdiff_t outer, last;
  SYCL_LOWER_IF_CHECKED(size_t extent, last_extent;)
  decltype(auto) operator[](ptrdiff_t index) const {
    SYCL_LOWER_IF_CHECKED(index = subscript(index, extent);)
    if constexpr (N == 1) return first[index * last];
    else return slice<T, 1>{first + index * outer, last, last, SYCL_LOWER_IF_CHECKED(last_extent, 0)};
  }
};

// What accessors of any dimensions have.
template <class Derived, class T, access::address_space Space> class accessor_members : public contiguous<Derived, T> {
  const Derived &self() const { return static_cast<const Derived &>(*this); }

public:
  using value_type = T;
  template <access::decorated Decorated> using accessor_ptr = multi_ptr<T, Space, Decorated>;

  size_t byte_size() const { return self().size() * sizeof(T); }
  size_t max_size() const { return highest<ptrdiff_t> / sizeof(T); }
  template <access::decorated Decorated> accessor_ptr<Decorated> get_multi_ptr() const { return self().begin(); }
  accessor_ptr<access::decorated::legacy> get_pointer() const { return self().begin(); }
  void swap(Derived &other) {
    Derived own = self();
    static_cast<Derived &>(*this) = other, other = own;
  }
  friend bool operator!=(const Derived &left, const Derived &right) { return !(left == right); }
};

template <class T, int N, access::address_space Space>
class view : public accessor_members<view<T, N, Space>, T, Space> {
  template <class, int, access::address_space> friend class view;

protected:
  T *data = nullptr;
  range<N> extents;
  strides<N> steps = {};

  void make_contiguous(T *first, const range<N> &shape) {
    data = first, extents = shape, steps.values[N - 1] = 1;
    if constexpr (N > 1) steps.values[N - 2] = shape.values[N - 1];
    if constexpr (N > 2) steps.values[0] = shape.values[1] * shape.values[2];
  }

public:
  view() = default;
  template <class U, if_viewable<U, T> = 0>
  view(const view<U, N, Space> &other) : data(other.data), extents(other.extents), steps(other.steps) {}

  T &operator[](id<N> index) const {
    size_t offset = SYCL_LOWER_SUBSCRIPT(index.values[0], extents.values[0]) * steps.values[0];
    if constexpr (N > 1) offset += SYCL_LOWER_SUBSCRIPT(index.values[1], extents.values[1]) * steps.values[1];
    if constexpr (N > 2) offset += SYCL_LOWER_SUBSCRIPT(index.values[2], extents.values[2]) * steps.values[2];
    return data[ptrdiff_t(offset)];
  }
  template <class I, only_if<__is_integral(I) || __is_enum(I)> = 0> decltype(auto) operator[](I index) const {
    T *first = data + SYCL_LOWER_SUBSCRIPT(ptrdiff_t(index), extents.values[0]) * steps.values[0];
    if constexpr (N == 1) return *first;
    else
      return slice<T, N - 1>{first, steps.values[1], steps.values[N - 1],
                             SYCL_LOWER_IF_CHECKED(extents.values[1], extents.values[N - 1])};
  }

  range<N> get_range() const { return extents; }
  id<N> get_offset() const { return {}; }
  size_t size() const { return extents.size(); }
  T *begin() const { return data; }
  friend bool operator==(const view &left, const view &right) {
    return left.data == right.data && left.extents == right.extents;
  }
};

// One element.
template <class T, access::address_space Space>
class view<T, 0, Space> : public accessor_members<view<T, 0, Space>, T, Space> {
protected:
  T *data = nullptr;

public:
  view() = default;
  template <class U, if_viewable<U, T> = 0> view(const view<U, 0, Space> &other) : data(other.begin()) {}

  operator T &() const { return *data; }
  size_t size() const { return data != nullptr; }
  T *begin() const { return data; }
  friend bool operator==(const view &left, const view &right) { return left.data == right.data; }
};

template <class T, access_mode Mode> using accessed = conditional<Mode == access_mode::read, const T, T>;

} // namespace detail

template <class T, int N = 1, access_mode Mode = __is_const(T) ? access_mode::read : access_mode::read_write,
          target Target = target::device>
class accessor : public detail::view<detail::accessed<T, Mode>, N, access::address_space::global_space> {
  SYCL_LOWER_SPECIAL_CLASS;

public:
  using accessor::view::view;
  void __init(detail::accessed<T, Mode> *data, range<N> shape) { this->make_contiguous(data, shape); }
  // Takes the place of __init for a launch on arrays that are not contiguous.
  void __init_strided(detail::accessed<T, Mode> *data, range<N> shape, detail::strides<N> strides) {
    this->data = data, this->extents = shape, this->steps = strides;
  }
};

template <class T, access_mode Mode, target Target>
class accessor<T, 0, Mode, Target>
    : public detail::view<detail::accessed<T, Mode>, 0, access::address_space::global_space> {
  SYCL_LOWER_SPECIAL_CLASS;

public:
  using accessor::view::view;
  const accessor &operator=(const T &value) const { return *this->data = value, *this; }
  void __init(detail::accessed<T, Mode> *data) { this->data = data; }
};

template <class T, int N = 1> class local_accessor : public detail::view<T, N, access::address_space::local_space> {
  SYCL_LOWER_SPECIAL_CLASS;

public:
  using local_accessor::view::view;
  void __init(SYCL_LOWER_LOCAL T *data, range<N> shape) { this->make_contiguous(data, shape); }
};

template <class T> class local_accessor<T, 0> : public detail::view<T, 0, access::address_space::local_space> {
  SYCL_LOWER_SPECIAL_CLASS;

public:
  using local_accessor::view::view;
  const local_accessor &operator=(const T &value) const { return *this->data = value, *this; }
  void __init(SYCL_LOWER_LOCAL T *data) { this->data = data; }
};

} // namespace _V1
} // namespace sycl
