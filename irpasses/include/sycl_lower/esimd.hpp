// Explicit SIMD under DPC++'s names: the markers, and a small simd<T, N>.
#pragma once
#include "base.hpp"

#ifdef __SYCL_DEVICE_ONLY__
#define ESIMD_PRIVATE __attribute__((opencl_private))
#else
#define ESIMD_PRIVATE
#endif

// GNU attributes may stand wherever DPC++ takes these macros: in any order, and after a lambda's parameters.
// The offset counts bytes of the register file; 0 leaves the choice of registers to the back end.
#define ESIMD_REGISTER(...) __attribute__((annotate("sycl_register_num", __VA_ARGS__)))
#define SYCL_ESIMD_KERNEL __attribute__((annotate("sycl_explicit_simd")))
#define SYCL_ESIMD_FUNCTION SYCL_ESIMD_KERNEL
#define SYCL_ESIMD_VECTORIZE(...) __attribute__((annotate("sycl_esimd_vectorize", __VA_ARGS__)))

namespace sycl {
inline namespace _V1 {
namespace ext::intel::esimd {

template <class T, int N> class simd {
  static_assert(N > 0 && !__is_same(T, bool), "a simd holds one or more numbers");

public:
  using element_type = T;
  using raw_vector_type = T __attribute__((ext_vector_type(N)));
  static constexpr int length = N;

  simd() = default;
  constexpr simd(raw_vector_type lanes) : lanes_(lanes) {}
  template <class U, sycl::detail::only_if<__is_arithmetic(U)> = 0> constexpr simd(U each) : lanes_(T(each)) {}
  template <class U> simd(const simd<U, N> &other) : lanes_(__builtin_convertvector(other.data(), raw_vector_type)) {}
  simd(T first, T step) : lanes_(first) {
    for (int lane = 1; lane < N; ++lane) lanes_[lane] = T(first + T(lane) * step);
  }
  explicit simd(const T *source) { copy_from(source); }

  void copy_from(const T *source) { __builtin_memcpy(&lanes_, source, N * sizeof(T)); }
  void copy_to(T *target) const { __builtin_memcpy(target, &lanes_, N * sizeof(T)); }

  raw_vector_type data() const { return lanes_; }
  T operator[](int lane) const { return lanes_[lane]; }
  T &operator[](int lane) { return reinterpret_cast<T *>(&lanes_)[lane]; }

  friend simd operator-(const simd &a) { return -a.lanes_; }
  friend simd operator~(const simd &a) { return ~a.lanes_; }

#define SYCL_LOWER_SIMD_OPERATOR(op)                                                                                   \
  friend simd operator op(const simd &a, const simd &b) { return a.lanes_ op b.lanes_; }                               \
  simd &operator op##=(const simd &other) {                                                                            \
    lanes_ = lanes_ op other.lanes_;                                                                                   \
    return *this;                                                                                                      \
  }
  SYCL_LOWER_SIMD_OPERATOR(+)
  SYCL_LOWER_SIMD_OPERATOR(-)
  SYCL_LOWER_SIMD_OPERATOR(*)
  SYCL_LOWER_SIMD_OPERATOR(/)
  SYCL_LOWER_SIMD_OPERATOR(%)
  SYCL_LOWER_SIMD_OPERATOR(&)
  SYCL_LOWER_SIMD_OPERATOR(|)
  SYCL_LOWER_SIMD_OPERATOR(^)
  SYCL_LOWER_SIMD_OPERATOR(<<)
  SYCL_LOWER_SIMD_OPERATOR(>>)
#undef SYCL_LOWER_SIMD_OPERATOR

private:
  raw_vector_type lanes_;
};

} // namespace ext::intel::esimd
} // namespace _V1
} // namespace sycl
