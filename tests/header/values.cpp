// Each kernel checks itself. Its numbers derive from `one`, so that the device computes them, and not the compiler.
#define SYCL_SIMPLE_SWIZZLES
#include <sycl/sycl.hpp>

#include "check.hpp"

using namespace sycl;
using ext::oneapi::bfloat16;

template <class A, class B> bool same(const A &a, const B &b) { return all(a == b); }
template <class T> bool near(T got, T want) { return fabs(got - want) <= fabs(want) * T(sizeof(T) == 2 ? 2e-3 : 1e-6); }

static_assert(sizeof(vec<bool, 4>) == 4 && sizeof(float3) == 16 && alignof(float3) == 16 && sizeof(mfloat3) == 12);
static_assert(alignof(double16) == 64 && alignof(long16) == 64 && sizeof(double16) == 128 &&
              alignof(vec<short, 1>) == 2);
static_assert(__is_same(decltype(isnan(half2())), short2) && __is_same(decltype(isnan(mfloat2())), mbool2));
static_assert(__is_same(decltype(fmax(1.0f, 2.0)), double) && __is_same(decltype(pow(1.0f, 2)), float));
static_assert(__is_same(decltype(hypot(half(1), 1.0f)), float) && __is_same(decltype(sycl::nan(1ul)), double));
static_assert(sycl::min(1, 2) == 1 && (mint3(1, 2, 3) * 2)[2] == 6 && float4(1, 2, 3, 4).get_lane(2) == 3);

CHECKED(swizzles) {
  int4 v(one, 2, 3, 4);
  v.lo() = v.hi().yx();
  CHECK(same(v, int4(4, 3, 3, 4)));
  v.swizzle<elem::y, elem::x>() = v.xy();
  v.odd() *= 10, ++v.even(), v.zw().x() = 7;
  CHECK(same(v, int4(4, 40, 7, 40)));
  auto view = v.swizzle<3, 0>();
  v.w() = -1;
  CHECK(same(view + 1, int2(0, 5)) && view.lo() == -1);
  int3 three(v.xz(), 9);
  three.hi().x() += one;
  CHECK(three.z() == 10 && same(int8(three, 0, v).hi().wzyx(), int4(-1, 7, 40, 4)) && (v + v).lo().y() == 80);
}

CHECKED(bools_and_masks) {
  vec<bool, 4> flags{one == 1, one == 0, true, one > 0};
  flags[3] = !flags[3];
  CHECK(flags[0] && !flags[1] && flags.z() && same(flags.convert<int>(), int4(1, 0, 1, 0)));
  CHECK(same(float2(0.5f * one, 0).convert<bool>().convert<int>(), int2(1, 0)) && same(!flags, char4(0, -1, 0, -1)));
  CHECK(same(select(float2(1), float2(2), int2(one, -one)), float2(1, 2)) && select(1, 2, one) == 2);
  CHECK(same(select(mfloat2(1), mfloat2(2), mint2(one, 0) > 0), mfloat2(2, 1)));
  CHECK(!any(int2(one)) && any(int2(0, -one)) && !all(mbool2(true, !one)));
  CHECK(same(upsample(char2(-one, 1), uchar2(255, 2)), short2(-1, 258)) && isnan(sycl::nan(unsigned(one))));
}

CHECKED(conversions) {
  using enum rounding_mode;
  float4 x = float4(-2.5f, -0.5f, 1.5f, 2.7f) * one;
  CHECK(same(x.convert<int>(), int4(-2, 0, 1, 2)) && same(x.convert<int, rte>(), int4(-2, 0, 2, 3)));
  CHECK(same(x.convert<int, rtp>(), int4(-2, 0, 2, 3)) && same(x.convert<long, rtn>(), vec<long, 4>(-3, -1, 1, 2)));
  int3 odd = int3(0x1000001, -0x1000003, 0x7fffffff) * one;
  CHECK(same(odd.convert<float, rtz>(), float3(0x1p24f, -0x1.000002p24f, 0x1.fffffep30f)));
  CHECK(same(odd.convert<float, rtp>(), float3(0x1.000002p24f, -0x1.000002p24f, 0x1p31f)));
  float3 far = float3(1e6f, -1e-10f, 1.0001f) * one;
  CHECK(same(far.convert<half, rtn>().convert<float>(), float3(65504, -0x1p-24f, 1)));
  CHECK(same(far.convert<bfloat16, rtp>().convert<float>().xz(), float2(1003520, 1.0078125f)));
  float memory[6] = {};
  x.zwy().store(1, memory), x.lo().load(2, private_ptr<const float>(memory));
  CHECK(same(x, float4(2.7f, -0.5f, 1.5f, 2.7f)) && x.as<uint4>().y() == 0xbf000000);
}

CHECKED(geometry) {
  float big = 1e30f * one, small = 1e-30f * one, infinity = big * big;
  CHECK(near(length(float2(3, 4) * big), 5 * big) && near(length(mfloat2(3, 4) * small), 5 * small));
  CHECK(near(length(double2(3e300, 4e300) * one), 5e300) && near(distance(-big, big), 2 * big));
  CHECK(near(length(half3(200, 200, 100) * one), half(300)) && dot(half2(300, -300) * one, half2(300)) == 0);
  CHECK(near(normalize(float2(3, 4) * big).x(), 0.6f) && near(normalize(float4(0, 3, 0, 4) * small).w(), 0.8f));
  CHECK(same(normalize(float2(-infinity, big)), float2(-1, 0)) && same(normalize(float2(one - 1)), 0));
  CHECK(all(isnan(normalize(float2(infinity - infinity, 1)))) && isinf(length(float2(infinity, 1))));
  CHECK(same(cross(float4(one, 2, 3, 9), float4(4, 5, 6, 9)), float4(-3, 6, -3, 0)));
  CHECK(near(fast_distance(float2(one), float2(4, 5)), 5.0f) && near(fast_normalize(mfloat2(3 * one, 4))[1], 0.8f));
}

CHECKED(mixed_and_narrow_numbers) {
  CHECK(fmax(1.0f * one, 1e300) == 1e300 && hypot(half(one - 1), 1e30f) > 9e29f && clamp(1.5f * one, 0, 1) == 1);
  CHECK(fma(half(683 * one), half(3), half(0x1p-24f)) == 2050 && fma(half(-one), half(0x1p-24f), half(1)) == 1);
  bfloat16 tie = 1.00390625f * one, above = 1.01171875f * one;
  CHECK(tie == 1 && above == 1.015625f && tie / 3 == 0.333984375f &&
        isnan(bfloat16(bit_cast<float>(0x7f800000 + one))));
  CHECK(ext::oneapi::experimental::sqrt(marray<bfloat16, 2>(tie + 1, 4))[0] == 1.4140625f);
  marray<int, 40> many(one);
  many[39] = 5, many += many;
  CHECK(max(many, 3)[0] == 3 && marray<int, 41>(7, many)[40] == 10);
  CHECK((-id<2>(one, 0))[0] == ~0ul && (id<2>(one, 0) || id<2>()) == id<2>(1, 0) && 1 == id<1>(one));
  int reads = 0;
  CHECK(!(id<1>(one) < 0 && ++reads) && !reads && (range<2>(one, 0) && 5) == range<2>(1, 0));
  CHECK(pow(half(-one), 2049) == -1);
}

CHECKED(spans) {
  int numbers[5] = {one, 2, 3, 4, 5}, digits = 0;
  span whole(numbers);
  span<const int> middle = whole.subspan<1>().first(3);
  static_assert(whole.extent == 5 && decltype(whole.subspan<2>())::extent == 3);
  static_assert(__is_same(decltype(span(middle)), span<const int>));
  for (auto at = whole.crbegin(); at < whole.crend(); ++at) digits = 10 * digits + *at;
  CHECK(digits == 54321 && middle.back() == 4 && middle.rbegin()[2] == 2 && whole.last<2>().front() == 4);
  as_writable_bytes(whole.subspan(one, 1))[1] = std::byte{1};
  CHECK(middle[0] == 258 && as_bytes(middle).size() == 12 && span<int>(numbers + one, numbers + 1).empty());
}
