// Basic types, type traits and the marks that the passes read. No standard header is included: it would cost time.
#pragma once

using size_t = __SIZE_TYPE__;
using ptrdiff_t = __PTRDIFF_TYPE__;
using int8_t = __INT8_TYPE__;
using int16_t = __INT16_TYPE__;
using int32_t = __INT32_TYPE__;
using uint8_t = __UINT8_TYPE__;
using uint16_t = __UINT16_TYPE__;
using uint32_t = __UINT32_TYPE__;
#if __SIZEOF_LONG__ == 8 && !defined(__APPLE__) // as the host's <stdint.h> has them, which may be included too
using int64_t = long;
using uint64_t = unsigned long;
#else
using int64_t = long long;
using uint64_t = unsigned long long;
#endif

namespace std {
using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::ptrdiff_t, ::size_t;
using ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t;
} // namespace std

#ifdef __SYCL_DEVICE_ONLY__
#define SYCL_EXTERNAL [[clang::sycl_external]]
#define SYCL_LOWER_MARK(...) [[clang::annotate(__VA_ARGS__)]]
#define SYCL_LOWER_ENTRY_POINT(...) [[clang::sycl_kernel_entry_point(__VA_ARGS__)]]
#define SYCL_LOWER_GLOBAL __attribute__((opencl_global))
#define SYCL_LOWER_LOCAL __attribute__((opencl_local))
#else
#define SYCL_EXTERNAL
#define SYCL_LOWER_MARK(...)
#define SYCL_LOWER_ENTRY_POINT(...)
#define SYCL_LOWER_GLOBAL
#define SYCL_LOWER_LOCAL
#endif

// Functions between these have no debug info: it would slow every build, and their errors belong at the caller's line.
#define SYCL_LOWER_BEGIN_NODEBUG                                                                                       \
  _Pragma("clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))")
#define SYCL_LOWER_END_NODEBUG _Pragma("clang attribute pop")

namespace sycl {
inline namespace _V1 {

using half = _Float16;

namespace opencl {
using cl_bool = bool;
using cl_char = int8_t;
using cl_uchar = uint8_t;
using cl_short = int16_t;
using cl_ushort = uint16_t;
using cl_int = int32_t;
using cl_uint = uint32_t;
using cl_long = int64_t;
using cl_ulong = uint64_t;
using cl_half = half;
using cl_float = float;
using cl_double = double;
} // namespace opencl

template <class T> struct is_device_copyable {
  static constexpr bool value = __is_trivially_copyable(T);
};
template <class T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

enum class memory_order { relaxed, acquire, release, acq_rel, seq_cst };
enum class memory_scope { work_item, sub_group, work_group, device, system };
enum class access_mode { read, write, read_write };
enum class target { device, image, global_buffer = device };

inline constexpr auto memory_order_relaxed = memory_order::relaxed, memory_order_acquire = memory_order::acquire,
                      memory_order_release = memory_order::release, memory_order_acq_rel = memory_order::acq_rel,
                      memory_order_seq_cst = memory_order::seq_cst;
inline constexpr auto memory_scope_work_item = memory_scope::work_item,
                      memory_scope_sub_group = memory_scope::sub_group,
                      memory_scope_work_group = memory_scope::work_group, memory_scope_device = memory_scope::device,
                      memory_scope_system = memory_scope::system;

namespace access {
using mode = access_mode;
using sycl::target;
enum class address_space { global_space, local_space, private_space, generic_space };
enum class decorated { no, yes, legacy };
enum class fence_space { local_space, global_space, global_and_local };
} // namespace access

namespace detail {

template <bool Condition, class IfTrue, class IfFalse> struct choose {
  using type = IfTrue;
};
template <class IfTrue, class IfFalse> struct choose<false, IfTrue, IfFalse> {
  using type = IfFalse;
};
template <bool Condition, class IfTrue, class IfFalse>
using conditional = typename choose<Condition, IfTrue, IfFalse>::type;

template <bool Condition, class T> struct enable {};
template <class T> struct enable<true, T> {
  using type = T;
};
template <bool Condition, class T = int> using only_if = typename enable<Condition, T>::type;

template <class T> T &&declval();

// What a class converts to where it is to have no conversion.
struct no_conversion {};

template <size_t Size, class Of1, class Of2, class Of4, class Of8>
using by_size = conditional<Size == 1, Of1, conditional<Size == 2, Of2, conditional<Size == 4, Of4, Of8>>>;
template <size_t Size> using signed_of_size = by_size<Size, int8_t, int16_t, int32_t, int64_t>;
template <size_t Size> using unsigned_of_size = by_size<Size, uint8_t, uint16_t, uint32_t, uint64_t>;
template <size_t Size> using real_of_size = by_size<Size, void, half, float, double>;

// The limits of an integer type.
template <class T> inline constexpr T highest = T(~uint64_t(0) >> (64 - 8 * sizeof(T) + !__is_unsigned(T)));
template <class T> inline constexpr T lowest = __is_unsigned(T) ? T(0) : T(-highest<T> - 1);

template <class To, class From> constexpr To bit_cast(const From &from) { return __builtin_bit_cast(To, from); }

} // namespace detail

using detail::bit_cast;

} // namespace _V1
} // namespace sycl
