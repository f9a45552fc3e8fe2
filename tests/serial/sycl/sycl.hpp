// Just enough of SYCL's host API for the tests' programs, with no SYCL implementation behind it.
// Compiled for the host, kernels run as plain loops and launches are recorded. Compiled for the device, they are kernels.
#pragma once

#ifdef __SYCL_DEVICE_ONLY__
#include <sycl_lower.hpp>
#else
#include "loops.hpp"
#include "recorder.hpp"
#endif

#include <cstdlib>

namespace serial {

#ifdef __SYCL_DEVICE_ONLY__
template <class T> void remember(T *, size_t) {}
inline void forget(const void *) {}

template <int N, class F> void launch_groups(sycl::range<N>, const sycl::range<N> *, const F &body) {
  sycl::lower::parallel_for_work_group<F, N>(body);
}
template <int N, class F> void launch_items(sycl::range<N>, sycl::range<N> *, const F &body) {
  sycl::lower::parallel_for<F, N>(body);
}
#else
template <int N, class F> void launch_groups(sycl::range<N> groups, const sycl::range<N> *size, const F &body) {
  sycl::range<N> any_size = sycl::range<N>() + 3;
  record(groups, size, body, [&] { run_groups(groups, size ? *size : any_size, body); });
}
template <int N, class F> void launch_items(sycl::range<N> groups, sycl::range<N> *size, const F &body) {
  record(groups, size, body, [&] { run_items(groups, *size, body); });
}
#endif

template <int N, class F> struct range_kernel {
  F body;
  void operator()(sycl::nd_item<N> it) const {
    if constexpr (sycl::detail::takes<F, sycl::item<N>>) body(sycl::item<N>(it.get_global_id(), it.get_global_range()));
    else body();
  }
};

} // namespace serial

namespace sycl {

struct event {
  void wait() {}
  void wait_and_throw() {}
};

struct handler {
  template <class Name = void, int N, class F> void parallel_for_work_group(range<N> groups, range<N> size, F body) {
    serial::launch_groups(groups, &size, body);
  }
  template <class Name = void, int N, class F> void parallel_for_work_group(range<N> groups, F body) {
    serial::launch_groups<N>(groups, nullptr, body);
  }
  template <class Name = void, int N, class F> void parallel_for(nd_range<N> items, F body) {
    range<N> size = items.get_local_range();
    serial::launch_items(items.get_group_range(), &size, body);
  }
  template <class Name = void, int N, class F> void parallel_for(range<N> items, F body) {
    parallel_for(nd_range<N>(items, range<N>() + 1), serial::range_kernel<N, F>{body});
  }
  template <class Name = void, class F> void single_task(F body) { parallel_for(range<1>(1), body); }
};

struct queue : event {
  template <class F> event submit(F commands) {
    handler h;
    commands(h);
    return {};
  }
};

template <class T> T *malloc_shared(size_t count, const queue &) {
  size_t bytes = (count * sizeof(T) / 128 + 1) * 128;
  T *data = static_cast<T *>(__builtin_memset(std::aligned_alloc(128, bytes), 0, bytes));
  serial::remember(data, count);
  return data;
}
inline void free(void *data, const queue &) { serial::forget(data), std::free(data); }

template <class T, int N = 1> struct buffer {
  T *data;
  range<N> shape;
  buffer(T *data, range<N> shape) : data(data), shape(shape) { serial::remember(data, shape.size()); }
  buffer(const buffer &) = delete;
  ~buffer() { serial::forget(data); }
};

template <access_mode Mode> struct mode_tag {};
inline constexpr mode_tag<access_mode::read> read_only;
inline constexpr mode_tag<access_mode::write> write_only;
inline constexpr mode_tag<access_mode::read_write> read_write;

// The header's accessors are made by the kernel's entry. These add the constructors that host code calls.
template <class T, int N = 1, access_mode Mode = access_mode::read_write> struct buffer_accessor : accessor<T, N, Mode> {
  buffer_accessor(buffer<T, N> &source, handler &, mode_tag<Mode> = {}) {
    this->make_contiguous(source.data, source.shape);
  }
};
template <class T, int N = 1> struct allocated_accessor : local_accessor<T, N> {
  allocated_accessor(range<N> shape, handler &) { this->make_contiguous(new T[shape.size()], shape); }
};

} // namespace sycl

#define accessor buffer_accessor
#define local_accessor allocated_accessor
