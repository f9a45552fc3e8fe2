// The operations that group algorithms know, and the function objects that stand for them.
#pragma once

extern "C++" {
namespace sycl {
inline namespace _V1 {
namespace detail {

enum class operation { unknown, plus, multiplies, bit_and, bit_or, bit_xor, logical_and, logical_or, minimum, maximum };

template <class Op> struct known_operation {
  static constexpr operation value = operation::unknown;
};

} // namespace detail
} // namespace _V1
} // namespace sycl
}

#define SYCL_LOWER_KNOW(library, name)                                                                                 \
  template <class Operand> struct sycl::detail::known_operation<library::name<Operand>> {                              \
    static constexpr operation value = operation::name;                                                                \
  };
