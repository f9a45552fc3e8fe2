// The device's own functions: OpenCL's extended instruction set, under the names of SPIR-V-friendly IR.
#pragma once

#define SYCL_LOWER_TYPES_1(T) T
#define SYCL_LOWER_TYPES_2(T) T, T
#define SYCL_LOWER_TYPES_3(T) T, T, T
#define SYCL_LOWER_TYPES_WITH_EXPONENT(T) T, int
#define SYCL_LOWER_DECLARE(T, arity, name) [[gnu::const]] T __spirv_ocl_##name(SYCL_LOWER_TYPES_##arity(T)) noexcept;
#define SYCL_LOWER_DEVICE(arity, name) SYCL_LOWER_DECLARE(float, arity, name) SYCL_LOWER_DECLARE(double, arity, name)
#define SYCL_LOWER_STANDARD SYCL_LOWER_DEVICE
#define SYCL_LOWER_FORMULA(...)
#include "functions.def"
SYCL_LOWER_DEVICE(1, atanpi) SYCL_LOWER_DEVICE(1, cospi) SYCL_LOWER_DEVICE(1, sinpi) SYCL_LOWER_DEVICE(1, tanpi)
// Computing these as floats would give halves the wrong result.
SYCL_LOWER_DEVICE(2, nextafter) SYCL_LOWER_DECLARE(_Float16, 2, nextafter)
SYCL_LOWER_DEVICE(3, fma) SYCL_LOWER_DECLARE(_Float16, 3, fma)
SYCL_LOWER_DECLARE(__INT64_TYPE__, 2, s_mul_hi) SYCL_LOWER_DECLARE(__UINT64_TYPE__, 2, u_mul_hi)
#undef SYCL_LOWER_FORMULA
#undef SYCL_LOWER_STANDARD
#undef SYCL_LOWER_DEVICE
#undef SYCL_LOWER_DECLARE
#undef SYCL_LOWER_TYPES_WITH_EXPONENT
#undef SYCL_LOWER_TYPES_3
#undef SYCL_LOWER_TYPES_2
#undef SYCL_LOWER_TYPES_1
#define SYCL_LOWER_DECLARE(T)                                                                                          \
  [[gnu::const]] int __spirv_ocl_ilogb(T) noexcept;                                                                    \
  T __spirv_ocl_fract(T, T *) noexcept;                                                                                \
  T __spirv_ocl_frexp(T, int *) noexcept;                                                                              \
  T __spirv_ocl_lgamma_r(T, int *) noexcept;                                                                           \
  T __spirv_ocl_modf(T, T *) noexcept;                                                                                 \
  T __spirv_ocl_remquo(T, T, int *) noexcept;
SYCL_LOWER_DECLARE(float) SYCL_LOWER_DECLARE(double)
#undef SYCL_LOWER_DECLARE
