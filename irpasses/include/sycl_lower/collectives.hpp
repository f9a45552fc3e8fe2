// The algorithms to which each item of a group or a sub-group brings one value.
#pragma once
#include "functional.hpp"
#include "group.hpp"
#include "sub_group.hpp"

#define SYCL_LOWER_DECLARE(name, A, B)                                                                                 \
  A __spirv_Group##name(int scope, int kind, A) noexcept;                                                              \
  B __spirv_Group##name(int scope, int kind, B) noexcept;
SYCL_LOWER_DECLARE(IAdd, uint32_t, uint64_t) SYCL_LOWER_DECLARE(FAdd, float, double)
SYCL_LOWER_DECLARE(IMulKHR, uint32_t, uint64_t) SYCL_LOWER_DECLARE(FMulKHR, float, double)
SYCL_LOWER_DECLARE(SMin, int32_t, int64_t) SYCL_LOWER_DECLARE(SMax, int32_t, int64_t)
SYCL_LOWER_DECLARE(UMin, uint32_t, uint64_t) SYCL_LOWER_DECLARE(UMax, uint32_t, uint64_t)
SYCL_LOWER_DECLARE(FMin, float, double) SYCL_LOWER_DECLARE(FMax, float, double)
SYCL_LOWER_DECLARE(BitwiseAndKHR, uint32_t, uint64_t) SYCL_LOWER_DECLARE(BitwiseOrKHR, uint32_t, uint64_t)
SYCL_LOWER_DECLARE(BitwiseXorKHR, uint32_t, uint64_t)
#undef SYCL_LOWER_DECLARE

SYCL_LOWER_BEGIN_NODEBUG
namespace sycl {
inline namespace _V1 {

template <class T> inline constexpr bool is_group_v = __is_same(T, sub_group);
template <int N> inline constexpr bool is_group_v<group<N>> = true;
template <class T> struct is_group {
  static constexpr bool value = is_group_v<T>;
};

namespace detail {

template <class Group> using a_group = only_if<is_group_v<Group>>;

// Local memory for Count objects, which all algorithms share. Each starts with a barrier, and so waits for the last.
template <class T, size_t Count, int Which = 0> static T *shared_slots() {
  [[clang::loader_uninitialized]] alignas(T) static SYCL_LOWER_LOCAL unsigned char slots[Count * sizeof(T)];
  return reinterpret_cast<T *>(static_cast<unsigned char *>(slots));
}

// SPIR-V specification, "Group Operation".
enum fold_kind : int { reduction, inclusive_scan, exclusive_scan };

// The device's own reduction or scan of a number. It has them for 32 and 64 bits.
template <fold_kind Kind, operation Op, class T> T device_fold(T x) {
  constexpr size_t size = sizeof(T) < 4 ? 4 : sizeof(T);
  using Signed = signed_of_size<size>;
  using Unsigned = unsigned_of_size<size>;
  if constexpr (is_real<T>) {
    real_of_size<size> wide = x;
    if constexpr (Op == operation::plus) return __spirv_GroupFAdd(workgroup, Kind, wide);
    else if constexpr (Op == operation::multiplies) return __spirv_GroupFMulKHR(workgroup, Kind, wide);
    else if constexpr (Op == operation::minimum) return __spirv_GroupFMin(workgroup, Kind, wide);
    else return __spirv_GroupFMax(workgroup, Kind, wide);
  } else if constexpr (Op == operation::logical_and) return __spirv_GroupUMin(workgroup, Kind, uint32_t(x != 0)) != 0;
  else if constexpr (Op == operation::logical_or) return __spirv_GroupUMax(workgroup, Kind, uint32_t(x != 0));
  else if constexpr (Op == operation::plus) return __spirv_GroupIAdd(workgroup, Kind, Unsigned(x));
  else if constexpr (Op == operation::multiplies) return __spirv_GroupIMulKHR(workgroup, Kind, Unsigned(x));
  else if constexpr (Op == operation::bit_and) return __spirv_GroupBitwiseAndKHR(workgroup, Kind, Unsigned(x));
  else if constexpr (Op == operation::bit_or) return __spirv_GroupBitwiseOrKHR(workgroup, Kind, Unsigned(x));
  else if constexpr (Op == operation::bit_xor) return __spirv_GroupBitwiseXorKHR(workgroup, Kind, Unsigned(x));
  else if constexpr (Op == operation::minimum && __is_unsigned(T))
    return __spirv_GroupUMin(workgroup, Kind, Unsigned(x));
  else if constexpr (Op == operation::minimum) return __spirv_GroupSMin(workgroup, Kind, Signed(x));
  else if constexpr (__is_unsigned(T)) return __spirv_GroupUMax(workgroup, Kind, Unsigned(x));
  else return __spirv_GroupSMax(workgroup, Kind, Signed(x));
}

// What an exclusive scan gives the first item is unspecified.
template <fold_kind Kind, int N, class T, class Op> T fold(group<N> items, T x, Op op) {
  if constexpr (lanes_of<T> > 0 && has_known_identity_v<Op, T>) {
    return generate<T>([&](int i) { return device_fold<Kind, operation_of<Op>>(x.get_lane(i)); });
  } else if constexpr (has_known_identity_v<Op, T>) {
    return device_fold<Kind, operation_of<Op>>(x);
  } else {
    // Any other operation: a batch of items at a time shows its values, and the leader combines them.
    constexpr size_t batch = 128;
    T *slots = shared_slots<T, batch + 1>() + 1, own = x;
    size_t item = items.get_local_linear_id(), size = items.get_local_linear_range();
    for (size_t first = 0; first < size; first += batch) {
      size_t count = size - first < batch ? size - first : batch;
      group_barrier(items);
      if (item == first && first > 0) slots[-1] = own;
      if (item - first < count) slots[item - first] = x;
      group_barrier(items);
      if (item == 0)
        for (ptrdiff_t i = first == 0; i < ptrdiff_t(count); ++i) slots[i] = op(slots[i - 1], slots[i]);
      group_barrier(items);
      if (Kind == reduction || item >= first + count) own = slots[count - 1];
      else if (item >= first + (item == 0)) own = slots[ptrdiff_t(item - first) - (Kind == exclusive_scan)];
    }
    return own;
  }
}

template <fold_kind Kind, class T, class Op> T fold(sub_group items, T x, Op op) {
  uint32_t size = items.get_local_linear_range();
  for (uint32_t step = 1; step < size; step *= 2) {
    T before = shift_group_right(items, x, step);
    if (items.get_local_linear_id() >= step) x = op(before, x);
  }
  if constexpr (Kind == reduction) return select_from_group(items, x, size - 1);
  else if constexpr (Kind == exclusive_scan) return shift_group_right(items, x);
  else return x;
}

template <class T> using value_of = conditional<(lanes_of<T> > 0), typename shape_of<T>::type, T>;

} // namespace detail

template <class T> T group_broadcast(sub_group items, T x, id<1> source = 0) {
  return select_from_group(items, x, source);
}
template <int N, class T> T group_broadcast(group<N> items, T x, size_t source = 0) {
  static_assert(__is_trivially_copyable(T), "items can exchange only trivially copyable values");
  T *slot = detail::shared_slots<T, 1>();
  group_barrier(items);
  if (items.get_local_linear_id() == source) *slot = x;
  group_barrier(items);
  return *slot;
}
template <int N, class T> T group_broadcast(group<N> items, T x, id<N> source) {
  return group_broadcast(items, x, detail::linear_index(source, items.get_local_range()));
}

template <class Group, class T, class Op, detail::a_group<Group> = 0> auto reduce_over_group(Group items, T x, Op op) {
  return detail::fold<detail::reduction>(items, detail::value_of<T>(x), op);
}
template <class Group, class U, class T, class Op, detail::a_group<Group> = 0>
T reduce_over_group(Group items, U x, T init, Op op) {
  return op(init, reduce_over_group(items, T(x), op));
}

template <class Group, class T, class Op, detail::a_group<Group> = 0>
auto inclusive_scan_over_group(Group items, T x, Op op) {
  return detail::fold<detail::inclusive_scan>(items, detail::value_of<T>(x), op);
}
template <class Group, class U, class Op, class T, detail::a_group<Group> = 0>
T inclusive_scan_over_group(Group items, U x, Op op, T init) {
  return op(init, inclusive_scan_over_group(items, T(x), op));
}

template <class Group, class U, class T, class Op, detail::a_group<Group> = 0>
T exclusive_scan_over_group(Group items, U x, T init, Op op) {
  T before = detail::fold<detail::exclusive_scan>(items, T(x), op);
  return items.leader() ? init : T(op(init, before));
}
template <class Group, class T, class Op, detail::a_group<Group> = 0>
auto exclusive_scan_over_group(Group items, T x, Op op) {
  static_assert(has_known_identity_v<Op, detail::value_of<T>>,
                "this operation has no known identity: pass an initial value");
  return exclusive_scan_over_group(items, x, known_identity_v<Op, detail::value_of<T>>, op);
}

#define SYCL_LOWER_VOTE(name, result)                                                                                  \
  template <class Group, detail::a_group<Group> = 0> bool name(Group items, bool vote) { return result; }              \
  template <class Group, class T, class Predicate, detail::a_group<Group> = 0>                                         \
  bool name(Group items, T x, Predicate predicate) {                                                                   \
    return name(items, bool(predicate(x)));                                                                            \
  }
SYCL_LOWER_VOTE(any_of_group, reduce_over_group(items, vote, logical_or<bool>()))
SYCL_LOWER_VOTE(all_of_group, reduce_over_group(items, vote, logical_and<bool>()))
SYCL_LOWER_VOTE(none_of_group, !any_of_group(items, vote))
#undef SYCL_LOWER_VOTE

} // namespace _V1
} // namespace sycl
SYCL_LOWER_END_NODEBUG
