// Conversions of one number under a rounding mode.
#pragma once
#include "bfloat16.hpp"

SYCL_LOWER_BEGIN_NODEBUG
namespace sycl {
inline namespace _V1 {

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

namespace detail {

// Rounds to the nearest, then steps to the neighbour if that went the wrong way.
template <class To, rounding_mode Mode, class From> To directed(From x) {
  using Wide = conditional<sizeof(To) == 2, float, To>;
  To nearest = To(x);
  bool went_up, went_down;
  if constexpr (__is_integral(From)) {
    constexpr Wide limit = Wide(uint64_t(1) << (8 * sizeof(From) - 1)) * (From(-1) < 0 ? 1 : 2);
    bool above = Wide(nearest) >= limit, below = Wide(nearest) < -limit;
    From back = above || below ? x : From(Wide(nearest));
    went_up = above || back > x, went_down = below || back < x;
  } else {
    went_up = From(Wide(nearest)) > x, went_down = From(Wide(nearest)) < x;
  }
  auto bits = __builtin_bit_cast(signed_of_size<sizeof(To)>, nearest);
  bool rounds_up = Mode == rounding_mode::rtp || (Mode == rounding_mode::rtz && bits < 0);
  if (rounds_up ? went_down : went_up) bits += rounds_up == (bits < 0) ? -1 : 1;
  return __builtin_bit_cast(To, bits);
}

template <class To, rounding_mode Mode, class From> To rounded(From x) {
  constexpr bool is_directed = Mode != rounding_mode::automatic && Mode != rounding_mode::rte;
  if constexpr (is_real<From> && sizeof(From) == 2) return rounded<To, Mode>(float(x));
  else if constexpr (is_real<To> && is_directed && (!is_real<From> || sizeof(To) < sizeof(From)))
    return directed<To, Mode>(x);
  else if constexpr (is_real<To> || !is_real<From>) return To(x);
  else if constexpr (Mode == rounding_mode::rte) return To(__builtin_elementwise_roundeven(x));
  else if constexpr (Mode == rounding_mode::rtp) return To(__builtin_elementwise_ceil(x));
  else if constexpr (Mode == rounding_mode::rtn) return To(__builtin_elementwise_floor(x));
  else return To(x);
}

} // namespace detail
} // namespace _V1
} // namespace sycl
SYCL_LOWER_END_NODEBUG
