// multi_ptr. It holds a generic pointer, and the passes infer where that points.
#pragma once
#include "base.hpp"

namespace sycl {
inline namespace _V1 {

template <class T, access::address_space Space, access::decorated Decorated = access::decorated::legacy>
class multi_ptr {
  T *address = nullptr;

public:
  using value_type = T;
  static constexpr access::address_space address_space = Space;

  multi_ptr() = default;
  multi_ptr(T *address) : address(address) {}
  template <class U, access::decorated Other>
  multi_ptr(multi_ptr<U, Space, Other> other) : address(other.get()) {}
  template <class Accessor, class = typename Accessor::template accessor_ptr<Decorated>>
  multi_ptr(const Accessor &whole) : address(whole.begin()) {}

  T *get() const { return address; }
  T *get_raw() const { return address; }
  T *get_decorated() const { return address; }
  operator T *() const { return address; }
  T *operator->() const { return address; }
  void prefetch(size_t) const {}

  template <class I, detail::only_if<__is_integral(I)> = 0> multi_ptr operator+(I count) const {
    return address + count;
  }
  template <class I, detail::only_if<__is_integral(I)> = 0> multi_ptr operator-(I count) const {
    return address - count;
  }
  multi_ptr &operator+=(ptrdiff_t count) { return *this = address + count; }
  multi_ptr &operator-=(ptrdiff_t count) { return *this = address - count; }
  multi_ptr &operator++() { return *this += 1; }
  multi_ptr &operator--() { return *this -= 1; }
  multi_ptr operator++(int) { return address++; }
  multi_ptr operator--(int) { return address--; }
};

#define SYCL_LOWER_POINTERS(space)                                                                                     \
  template <class T, access::decorated Decorated = access::decorated::legacy>                                          \
  using space##_ptr = multi_ptr<T, access::address_space::space##_space, Decorated>;                                   \
  template <class T> using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;                                  \
  template <class T> using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>;
SYCL_LOWER_POINTERS(global) SYCL_LOWER_POINTERS(local) SYCL_LOWER_POINTERS(private)
#undef SYCL_LOWER_POINTERS

template <class T> struct remove_decoration {
  using type = T;
};
template <class T> using remove_decoration_t = T;

// The pointer must point into `Space`; this is not tested.
template <access::address_space Space, access::decorated Decorated, class T>
multi_ptr<T, Space, Decorated> address_space_cast(T *pointer) {
  return pointer;
}
template <class T, access::address_space Space, access::decorated Decorated = access::decorated::legacy>
multi_ptr<T, Space, Decorated> make_ptr(T *pointer) {
  return pointer;
}

} // namespace _V1
} // namespace sycl
