// The algorithms in which a group works on a range of memory.
//
// In group code they are ordinary item regions, which tuning treats like any others. The order in which they combine
// values depends on the length of the range alone: not on the group's size, the schedule or the device.
#pragma once
#include "collectives.hpp"

// The pass choose-scopes replaces each call with its answer.
extern "C" bool __sycl_lower_in_group_code() noexcept;

SYCL_LOWER_BEGIN_NODEBUG
namespace sycl {
inline namespace _V1 {
namespace detail {

// How many values are worked on side by side: 256, or fewer if they are large.
template <class T> inline constexpr size_t joint_width = sizeof(T) <= 8 ? 256 : sizeof(T) <= 32 ? 64 : 16;

// Calls `body` with each index below `count`, and waits for all the calls.
template <int N, class F> void for_each_index(const group<N> &items, size_t count, F body) {
  auto share = [=] {
    for (size_t i = items.get_local_linear_id(); i < count; i += items.get_local_linear_range()) body(i);
  };
  if (!__sycl_lower_in_group_code()) share(), group_barrier(items);
  else if constexpr (N == 1)
    items.parallel_for_work_item(count, [=](h_item<1> it) { body(it.get_logical_local_id(0)); });
  else items.parallel_for_work_item([=](h_item<N>) { share(); });
}

// Calls `inside` with each index below `count`, and `beyond` with the others. A full row needs no test.
template <size_t Width, int N, class Inside, class Beyond>
void for_each_in_row(const group<N> &items, size_t count, Inside inside, Beyond beyond) {
  if (count >= Width) for_each_index(items, Width, inside);
  else for_each_index(items, Width, [=](size_t i) { i < count ? inside(i) : beyond(i); });
}

// An array that the items share: a variable in group code, and local memory elsewhere.
template <class T, size_t Count, int Which = 0> union group_array {
  T own[Count];
  group_array() {}
  template <int N> T *open(const group<N> &items) {
    if (__sycl_lower_in_group_code()) return own;
    return group_barrier(items), shared_slots<T, Count, Which>();
  }
};

// Combines at(0) ... at(count - 1). Without an identity, there must be one at least.
template <class T, int N, class At, class Op> T joint_fold(const group<N> &items, size_t count, At at, Op op) {
  constexpr size_t width = joint_width<T>;
  constexpr bool pads = identity<Op, T>::is_known;
  group_array<T, width> array;
  T *sums = array.open(items);
  for_each_in_row<width>(items, count, [=](size_t i) { sums[i] = at(i); }, [=](size_t i) {
    if constexpr (pads) sums[i] = identity<Op, T>::value;
  });
  size_t row = width;
  auto add = [=](size_t row) { return [=](size_t i) { sums[i] = op(sums[i], T(at(row + i))); }; };
  for (; row + width <= count; row += width) for_each_index(items, width, add(row));
  if (row < count) for_each_index(items, width, [=](size_t i) { if (row + i < count) add(row)(i); });
  for (size_t half = width / 2; half > 0; half /= 2)
    for_each_index(items, half, [=](size_t i) {
      if (pads || i + half < count) sums[i] = op(sums[i], sums[i + half]);
    });
  return sums[0];
}

template <class T, class At, class Op> T joint_fold(sub_group items, size_t count, At at, Op op) {
  size_t size = items.get_local_linear_range(), own = items.get_local_linear_id();
  if constexpr (identity<Op, T>::is_known)
    if (count == 0) return identity<Op, T>::value;
  T sum = at(own < count ? own : 0);
  for (size_t i = own + size; i < count; i += size) sum = op(sum, T(at(i)));
  return select_from_group(items, fold<inclusive_scan>(items, sum, op), (count < size ? count : size) - 1);
}

// `carry` comes before the first element, unless `has_carry` is false. The output may be the input.
template <fold_kind Kind, int N, class In, class Out, class T, class Op>
void joint_scan(const group<N> &items, In in, size_t count, Out out, bool has_carry, T carry, Op op) {
  constexpr size_t width = joint_width<T>;
  constexpr bool pads = identity<Op, T>::is_known;
  group_array<T, width, 0> first;
  group_array<T, width, 1> second;
  T *sums = first.open(items), *before = second.open(items);
  for (size_t row = 0; row < count; row += width, has_carry = true) {
    for_each_in_row<width>(
        items, count - row, [=](size_t i) { sums[i] = in[row + i]; }, [=](size_t i) { sums[i] = carry; });
    for (size_t step = 1; step < width; step *= 2) {
      for_each_index(items, width, [=](size_t i) {
        if constexpr (pads) before[i] = i >= step ? sums[i - step] : identity<Op, T>::value;
        else if (i >= step) before[i] = sums[i - step];
      });
      for_each_index(items, width, [=](size_t i) {
        if (pads || i >= step) sums[i] = op(before[i], sums[i]);
      });
    }
    auto with_carry = [=](size_t i) { return has_carry ? T(op(carry, sums[i])) : sums[i]; };
    T total = with_carry(width - 1);
    for_each_in_row<width>(items, count - row, [=](size_t i) {
      out[row + i] = Kind == inclusive_scan ? with_carry(i) : i ? with_carry(i - 1) : carry;
    }, [](size_t) {});
    carry = total;
  }
}

template <fold_kind Kind, class In, class Out, class T, class Op>
void joint_scan(sub_group items, In in, size_t count, Out out, bool has_carry, T carry, Op op) {
  size_t size = items.get_local_linear_range(), own = items.get_local_linear_id();
  for (size_t row = 0; row < count; row += size, has_carry = true) {
    T sum = fold<inclusive_scan>(items, row + own < count ? T(in[row + own]) : carry, op);
    if (has_carry) sum = op(carry, sum);
    T before = shift_group_right(items, sum);
    if (row + own < count) out[row + own] = Kind == inclusive_scan ? sum : own ? before : carry;
    carry = select_from_group(items, sum, size - 1);
  }
  group_barrier(items);
}

template <class Pointer> using pointee = __remove_cvref(decltype(*declval<Pointer>()));

} // namespace detail
} // namespace _V1

// Outside _V1, where these names are DPC++'s: the passes have every item make those calls.
inline namespace joint_algorithms {

template <class Group, class In, class T, class Op, detail::a_group<Group> = 0>
T joint_reduce(Group items, In first, In last, T init, Op op) {
  size_t count = last - first;
  if (!detail::identity<Op, T>::is_known && count == 0) return init;
  return op(init, detail::joint_fold<T>(items, count, [=](size_t i) { return first[i]; }, op));
}
template <class Group, class In, class Op, detail::a_group<Group> = 0, class T = detail::pointee<In>>
T joint_reduce(Group items, In first, In last, Op op) {
  size_t count = last - first;
  if constexpr (!detail::identity<Op, T>::is_known)
    if (count == 0) return T();
  return detail::joint_fold<T>(items, count, [=](size_t i) { return first[i]; }, op);
}

template <class Group, class In, class Out, class Op, class T, detail::a_group<Group> = 0>
Out joint_inclusive_scan(Group items, In first, In last, Out result, Op op, T init) {
  detail::joint_scan<detail::inclusive_scan>(items, first, last - first, result, true, init, op);
  return result + (last - first);
}
template <class Group, class In, class Out, class Op, detail::a_group<Group> = 0, class T = detail::pointee<Out>>
Out joint_inclusive_scan(Group items, In first, In last, Out result, Op op) {
  if constexpr (has_known_identity_v<Op, T>)
    return joint_inclusive_scan(items, first, last, result, op, known_identity_v<Op, T>);
  else if (first != last)
    detail::joint_scan<detail::inclusive_scan>(items, first, last - first, result, false, T(*first), op);
  return result + (last - first);
}

template <class Group, class In, class Out, class T, class Op, detail::a_group<Group> = 0>
Out joint_exclusive_scan(Group items, In first, In last, Out result, T init, Op op) {
  detail::joint_scan<detail::exclusive_scan>(items, first, last - first, result, true, init, op);
  return result + (last - first);
}
template <class Group, class In, class Out, class Op, detail::a_group<Group> = 0, class T = detail::pointee<Out>>
Out joint_exclusive_scan(Group items, In first, In last, Out result, Op op) {
  static_assert(has_known_identity_v<Op, T>, "this operation has no known identity: pass an initial value");
  return joint_exclusive_scan(items, first, last, result, known_identity_v<Op, T>, op);
}

template <class Group, class In, class Predicate, detail::a_group<Group> = 0>
bool joint_any_of(Group items, In first, In last, Predicate predicate) {
  return detail::joint_fold<int>(
      items, last - first, [=](size_t i) { return bool(predicate(first[i])); }, bit_or<int>());
}
template <class Group, class In, class Predicate, detail::a_group<Group> = 0>
bool joint_none_of(Group items, In first, In last, Predicate predicate) {
  return !joint_any_of(items, first, last, predicate);
}
template <class Group, class In, class Predicate, detail::a_group<Group> = 0>
bool joint_all_of(Group items, In first, In last, Predicate predicate) {
  return joint_none_of(items, first, last, [=](auto &&element) { return !predicate(element); });
}

} // namespace joint_algorithms
} // namespace sycl
SYCL_LOWER_END_NODEBUG
