// The meaning of a kernel, as loops on the host: group code runs once, and each item region is a loop.
#pragma once

// The header's group serves nd_item; hierarchical kernels get the classes below, which share no loop with it.
#define group item_group
#define private_memory item_private_memory
#include <sycl_lower.hpp>
#undef group
#undef private_memory

#include <math.h>
#include <ucontext.h>

namespace serial {

// In OpenCL's order, as the builtins are.
inline size_t group_id[3], group_count[3], local_id[3], local_size[3];
inline ucontext_t scheduler, *running_item;

template <int N, class Numbers> void set(size_t (&axes)[3], const Numbers &numbers, size_t beyond) {
  for (int axis = 0; axis < 3; ++axis) axes[axis] = axis < N ? numbers[N - 1 - axis] : beyond;
}

template <int N> sycl::id<N> id_at(size_t linear, const sycl::range<N> &extents) {
  sycl::id<N> index;
  for (int d = N - 1; d >= 0; linear /= extents[d--]) index[d] = linear % extents[d];
  return index;
}

} // namespace serial

inline size_t __spirv_BuiltInLocalInvocationId(int axis) noexcept { return serial::local_id[axis]; }
inline size_t __spirv_BuiltInWorkgroupSize(int axis) noexcept { return serial::local_size[axis]; }
inline size_t __spirv_BuiltInWorkgroupId(int axis) noexcept { return serial::group_id[axis]; }
inline size_t __spirv_BuiltInNumWorkgroups(int axis) noexcept { return serial::group_count[axis]; }
inline size_t __spirv_BuiltInGlobalSize(int axis) noexcept { return serial::group_count[axis] * serial::local_size[axis]; }
inline size_t __spirv_BuiltInGlobalInvocationId(int axis) noexcept {
  return serial::group_id[axis] * serial::local_size[axis] + serial::local_id[axis];
}
inline void __spirv_MemoryBarrier(int, int) noexcept {}
inline void __spirv_ControlBarrier(int, int, int) noexcept {
  if (serial::running_item) swapcontext(serial::running_item, &serial::scheduler);
}

#define SERIAL_UNARY(name)                                                                                             \
  inline float __spirv_ocl_##name(float x) noexcept { return name##f(x); }                                             \
  inline double __spirv_ocl_##name(double x) noexcept { return ::name(x); }
#define SERIAL_BINARY(name)                                                                                            \
  inline float __spirv_ocl_##name(float x, float y) noexcept { return name##f(x, y); }                                 \
  inline double __spirv_ocl_##name(double x, double y) noexcept { return ::name(x, y); }
#define C_UNARY_MATH(X)                                                                                                \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh) X(erf) X(erfc) X(exp) X(exp2)      \
  X(exp10) X(expm1) X(fabs) X(floor) X(lgamma) X(log) X(log10) X(log1p) X(log2) X(logb) X(rint) X(round) X(sin)        \
  X(sinh) X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc)
#define C_BINARY_MATH(X)                                                                                               \
  X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(nextafter) X(pow) X(remainder)
C_UNARY_MATH(SERIAL_UNARY) C_BINARY_MATH(SERIAL_BINARY)
inline float __spirv_ocl_rsqrt(float x) noexcept { return 1 / sqrtf(x); }
inline double __spirv_ocl_rsqrt(double x) noexcept { return 1 / ::sqrt(x); }
inline float __spirv_ocl_fma(float a, float b, float c) noexcept { return fmaf(a, b, c); }
inline double __spirv_ocl_fma(double a, double b, double c) noexcept { return ::fma(a, b, c); }

namespace sycl {
inline namespace _V1 { // so that kernels have the same names as on the device

template <int N = 1> struct group : item_group<N> {
  group(item_group<N> = {}) {}

  template <class F> void parallel_for_work_item(const F &body) const {
    parallel_for_work_item(this->get_local_range(), body);
  }
  template <class F> void parallel_for_work_item(range<N> logical, const F &body) const {
    for (size_t linear = 0; linear < logical.size(); ++linear) {
      id<N> index = serial::id_at(linear, logical);
      serial::set<N>(serial::local_id, index % id<N>(this->get_local_range()), 0);
      body(h_item<N>(index, logical));
    }
    serial::set<N>(serial::local_id, id<N>(), 0);
  }

  template <class Target, class Source>
  device_event async_work_group_copy(Target target, Source source, size_t count, size_t stride = 1) const {
    bool to_global = Target::address_space == access::address_space::global_space;
    for (size_t i = 0; i < count; ++i) target[to_global ? i * stride : i] = source[to_global ? i : i * stride];
    return {};
  }
};

template <class T, int N = 1> class private_memory {
  T *values;

public:
  private_memory(const group<N> &g) : values(new T[g.get_local_linear_range()]) {}
  private_memory(const private_memory &) = delete;
  ~private_memory() { delete[] values; }
  T &operator()(const h_item<N> &it) { return values[it.get_physical_local().get_linear_id()]; }
};

} // namespace _V1
} // namespace sycl

namespace serial {

template <int N, class F> void run_groups(sycl::range<N> groups, sycl::range<N> size, const F &body) {
  set<N>(group_count, groups, 1), set<N>(local_size, size, 1);
  for (size_t linear = 0; linear < groups.size(); ++linear) {
    set<N>(group_id, id_at(linear, groups), 0), set<N>(local_id, sycl::id<N>(), 0);
    body(sycl::group<N>());
  }
}

// Each item is a coroutine, and all take turns from one barrier to the next.
template <int N, class F> void run_items(sycl::range<N> groups, sycl::range<N> size, const F &body) {
  struct item {
    ucontext_t context;
    char stack[1 << 16];
  };
  static const F *current;
  static size_t unfinished;
  current = &body;
  item *items = new item[size.size()];
  run_groups(groups, size, [&](sycl::group<N>) {
    for (item *next = items; next < items + size.size(); ++next) {
      getcontext(&next->context);
      next->context.uc_stack = {next->stack, 0, sizeof next->stack};
      auto run = [] {
        (*current)(sycl::nd_item<N>());
        for (--unfinished;;) __spirv_ControlBarrier(0, 0, 0);
      };
      makecontext(&next->context, run, 0);
    }
    for (unfinished = size.size(); unfinished;)
      for (size_t linear = 0; linear < size.size(); ++linear) {
        set<N>(local_id, id_at(linear, size), 0);
        swapcontext(&scheduler, running_item = &items[linear].context);
      }
    running_item = nullptr;
  });
  delete[] items;
}

} // namespace serial
