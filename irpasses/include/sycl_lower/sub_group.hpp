// sub_group and its shuffles. Where a device has no sub-groups, each item is one.
#pragma once
#include "builtins.hpp"
#include "shape.hpp"

[[gnu::const]] uint32_t __spirv_BuiltInSubgroupLocalInvocationId() noexcept;
[[gnu::const]] uint32_t __spirv_BuiltInSubgroupId() noexcept;
[[gnu::const]] uint32_t __spirv_BuiltInSubgroupSize() noexcept;
[[gnu::const]] uint32_t __spirv_BuiltInSubgroupMaxSize() noexcept;
[[gnu::const]] uint32_t __spirv_BuiltInNumSubgroups() noexcept;
uint32_t __spirv_GroupNonUniformShuffle(int scope, uint32_t value, uint32_t source) noexcept;

SYCL_LOWER_BEGIN_NODEBUG
namespace sycl {
inline namespace _V1 {

struct sub_group {
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  uint32_t get_group_linear_id() const { return __spirv_BuiltInSubgroupId(); }
  uint32_t get_local_linear_id() const { return __spirv_BuiltInSubgroupLocalInvocationId(); }
  uint32_t get_group_linear_range() const { return __spirv_BuiltInNumSubgroups(); }
  uint32_t get_local_linear_range() const { return __spirv_BuiltInSubgroupSize(); }
  id<1> get_group_id() const { return get_group_linear_id(); }
  id<1> get_local_id() const { return get_local_linear_id(); }
  range<1> get_group_range() const { return get_group_linear_range(); }
  range<1> get_local_range() const { return get_local_linear_range(); }
  range<1> get_max_local_range() const { return __spirv_BuiltInSubgroupMaxSize(); }
  bool leader() const { return get_local_linear_id() == 0; }
  bool operator==(const sub_group &) const { return true; }
  bool operator!=(const sub_group &) const { return false; }
};

inline void group_barrier(sub_group, memory_scope fence_scope = memory_scope::sub_group) {
  __spirv_ControlBarrier(detail::subgroup, detail::spirv_scope(fence_scope),
                         detail::sequential | detail::local_memory | detail::global_memory);
}

// A source outside the sub-group gives an unspecified value, which here is the item's own.
template <class T> T select_from_group(sub_group group, T x, id<1> source) {
  static_assert(__is_trivially_copyable(T), "items can exchange only trivially copyable values");
  constexpr int count = (sizeof(T) + 3) / 4;
  uint32_t words[count] = {};
  uint32_t from = source[0] < group.get_local_linear_range() ? source[0] : group.get_local_linear_id();
  __builtin_memcpy(words, &x, sizeof(T));
  detail::lanes<count>::each(
      [&](int i) { words[i] = __spirv_GroupNonUniformShuffle(detail::subgroup, words[i], from); });
  __builtin_memcpy(static_cast<void *>(&x), words, sizeof(T));
  return x;
}
template <class T> T shift_group_left(sub_group group, T x, uint32_t delta = 1) {
  return select_from_group(group, x, group.get_local_linear_id() + delta);
}
template <class T> T shift_group_right(sub_group group, T x, uint32_t delta = 1) {
  return select_from_group(group, x, group.get_local_linear_id() - delta);
}
template <class T> T permute_group_by_xor(sub_group group, T x, uint32_t mask) {
  return select_from_group(group, x, group.get_local_linear_id() ^ mask);
}

} // namespace _V1
} // namespace sycl
SYCL_LOWER_END_NODEBUG
