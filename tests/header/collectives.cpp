#include <sycl/sycl.hpp>

using namespace sycl;

// Composes maps x -> scale * x + shift: associative, with no identity that SYCL knows of, and not commutative.
struct affine {
  unsigned scale, shift;
};
struct then {
  affine operator()(affine f, affine g) const { return {f.scale * g.scale, f.shift * g.scale + g.shift}; }
};

// `out` has a row for each item.
template <class Group> void over(Group g, int x, int64_t *out) {
  affine map = {unsigned(x) | 1, unsigned(x)};
  *out++ = reduce_over_group(g, x, plus<>());
  *out++ = reduce_over_group(g, int8_t(x), int8_t(50), minimum<>());
  *out++ = reduce_over_group(g, float2(x, -x), maximum<>()).y();
  *out++ = inclusive_scan_over_group(g, x, bit_xor<>());
  *out++ = inclusive_scan_over_group(g, x, plus<>(), int64_t(1) << 40);
  *out++ = exclusive_scan_over_group(g, short(x), maximum<>());
  *out++ = exclusive_scan_over_group(g, map, affine{1, 3}, then()).shift;
  *out++ = reduce_over_group(g, map, then()).shift;
  *out++ = any_of_group(g, x > 90) + 2 * all_of_group(g, x, [](int v) { return v > -90; }) +
           4 * none_of_group(g, x == 1);
  *out++ = group_broadcast(g, affine{0, unsigned(x + 100)}, g.get_local_linear_range() - 1).shift;
}

SYCL_LOWER_KERNEL void over_group(nd_item<2> it, const int *in, int64_t *out) {
  over(it.get_group(), in[it.get_local_linear_id()], out + 10 * it.get_local_linear_id());
}
SYCL_LOWER_KERNEL void over_sub_group(nd_item<1> it, const int *in, int64_t *out, int *places) {
  sub_group g = it.get_sub_group();
  size_t i = it.get_global_id(0);
  over(g, in[i], out + 10 * i);
  int *place = places + 6 * i;
  *place++ = g.get_group_linear_id(), *place++ = g.get_local_linear_id(), *place++ = g.get_local_linear_range();
  *place++ = shift_group_left(g, double(in[i])), *place++ = shift_group_right(g, in[i], 2);
  *place++ = permute_group_by_xor(g, in[i], 1);
}

static_assert(known_identity_v<plus<>, float> == 0 && known_identity_v<multiplies<int>, int> == 1);
static_assert(known_identity_v<minimum<>, uint8_t> == 255 && known_identity_v<maximum<>, short> == -32768);
static_assert(known_identity_v<bit_and<>, unsigned> == ~0u && known_identity_v<logical_and<>, bool>);
static_assert(known_identity_v<maximum<>, half> < -65504.0f && !has_known_identity_v<bit_or<>, float>);
static_assert(!has_known_identity_v<then, affine> && is_group_v<sub_group> && !is_group_v<nd_item<1>>);
