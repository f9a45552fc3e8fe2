// Some standard headers come before ours, and some after.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>

#include <sycl/sycl.hpp>

#include <array>
#include <bit>
#include <cassert>
#include <cstring>
#include <limits>
#include <numeric>
#include <optional>
#include <random>
#include <span>
#include <tuple>

#include "check.hpp"

static_assert(std::numeric_limits<sycl::half>::max() == 65504 && std::numeric_limits<sycl::half>::min() == 0x1p-14f);
static_assert(std::numeric_limits<sycl::ext::oneapi::bfloat16>::epsilon() == 0x1p-7f);
static_assert(sycl::known_identity_v<std::multiplies<>, int> == 1);
static_assert(!sycl::has_known_identity_v<std::minus<>, int>);

CHECKED(maths) {
  float x = 2.5f * one, whole;
  int exponent;
  CHECK(std::lround(x) == 3 && std::llrint(x) == 2 && std::nearbyint(-x) == -2 && std::scalbln(x, 2) == 10);
  CHECK(std::frexp(x, &exponent) == 0.625f && exponent == 2 && std::modf(x, &whole) == 0.5f && whole == 2);
  CHECK(std::nexttoward(x, 9.0L) == 0x1.400002p1f && std::floor(1.0L * x) == 2 && std::ilogb(x - x) == FP_ILOGB0);
  CHECK(std::abs(std::tgamma(x) - 1.3293404f) < 1e-5f && std::abs(std::pow(x, 2) - 6.25) < 1e-9 &&
        std::lerp(x, 3.5f, 0.5f) == 3);
  CHECK(std::fpclassify(x) == FP_NORMAL && std::div(-7 * one, 2).rem == -1 && std::popcount(7u * one) == 3);
}

CHECKED(containers) {
  std::array<int, 40> a;
  std::iota(a.begin(), a.end(), 0);
  for (int &x : a) x = x * 17 * one % 40;
  auto sorted = a, ranged = a, stable = a;
  std::sort(sorted.begin(), sorted.end());
  std::ranges::sort(ranged, std::greater<>());
  std::stable_sort(stable.begin(), stable.end(), [](int x, int y) { return x % 2 < y % 2; });
  CHECK(sorted[13] == 13 && std::equal(sorted.rbegin(), sorted.rend(), ranged.begin()) && stable[1] == 34 &&
        stable[20] == 17);
  CHECK(std::find(a.begin(), a.end(), 11) - a.begin() == 3 && sorted < a && sorted != a && a.at(one) == 17);
  CHECK(std::find(sorted.begin(), sorted.end(), 11) - sorted.begin() == 11);
  CHECK(std::mismatch(a.begin(), a.end(), stable.begin()).first == a.begin() + 1);
  std::copy(a.begin(), a.begin() + 2 * one, sorted.begin());
  std::rotate(sorted.begin(), sorted.begin() + one, sorted.end());
  auto [first, last] = std::make_tuple(std::optional<int>(sorted[0]), std::span(sorted).last(2));
  CHECK(first.value() == 17 && std::accumulate(last.begin(), last.end(), 0) == 39);
  char text[16];
  std::strcat(std::strcpy(text, "abc"), &"cd"[one]);
  std::memmove(text + 1, text, 2 * one);
  CHECK(!std::strcmp(text, "aabd") && std::strlen(text) == 4 && std::strchr(text, 'b') == text + 2 &&
        !std::strstr(text, "ba"));
}

CHECKED(random_numbers) {
  std::mt19937 twister(5489 * one);
  twister.discard(9999);
  CHECK(twister() == 4123659995); // as the C++ standard requires
  std::minstd_rand engine(one);
  std::uniform_int_distribution<int64_t> wide(0, INT64_MAX);
  std::normal_distribution<float> normal(3, 1);
  double uniform_mean = 0, normal_mean = 0;
  for (int i = 0; i < 1000; ++i) uniform_mean += wide(engine) * 0x1p-63 / 1000, normal_mean += normal(engine) / 1000;
  CHECK(std::abs(uniform_mean - 0.5) < 0.05 && std::abs(normal_mean - 3) < 0.15);
}

SYCL_LOWER_KERNEL void complex_functions(sycl::nd_item<1> it, const std::complex<float> *in, std::complex<float> w,
                                         std::complex<float> *out) {
  std::complex<float> z = in[it.get_global_id(0)];
  out += 20 * it.get_global_id(0);
  auto arithmetic = {z * w, w / z, std::pow(z, w), std::polar(std::abs(z), std::arg(z)), 1e30f * w / (1e30f * z)};
  for (auto result : arithmetic) *out++ = result;
  for (auto result : {exp(z), log(z), sqrt(z), sin(z), cos(z), tan(z), sinh(z), cosh(z), tanh(z), asin(z), acos(z),
                      atan(z), asinh(z), acosh(z), atanh(z)})
    *out++ = result;
}

SYCL_LOWER_KERNEL void look_up(sycl::group<1> g, int index, int *out) {
  std::array<int, 2> table = {5, 6};
  g.parallel_for_work_item([&](sycl::h_item<1>) { *out = table.at(index); }); // out_of_range
}

CHECKED(our_span_with_standard_types) {
  std::array<int, 4> numbers = {3, one, 4, 2};
  sycl::span view(numbers);
  static_assert(view.extent == 4);
  std::sort(view.rbegin(), view.rend());
  CHECK(numbers == std::array{4, 3, 2, 1} && *std::find(view.crbegin(), view.crend(), 3).base() == 2);
}
