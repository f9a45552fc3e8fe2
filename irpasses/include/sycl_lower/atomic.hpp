// atomic_ref and atomic_fence.
#pragma once
#include "builtins.hpp"

namespace sycl {
inline namespace _V1 {
namespace detail {

constexpr int clang_order(memory_order order) { return order == memory_order::relaxed ? 0 : int(order) + 1; }
constexpr int clang_scope(memory_scope scope) { return 4 - int(scope); }
static_assert(clang_order(memory_order::acquire) == __ATOMIC_ACQUIRE &&
              clang_order(memory_order::seq_cst) == __ATOMIC_SEQ_CST &&
              clang_scope(memory_scope::device) == __MEMORY_SCOPE_DEVICE &&
              clang_scope(memory_scope::work_group) == __MEMORY_SCOPE_WRKGRP);

constexpr memory_order read_order(memory_order order) {
  return order == memory_order::acq_rel ? memory_order::acquire
         : order == memory_order::release ? memory_order::relaxed : order;
}
constexpr memory_order write_order(memory_order order) {
  return order == memory_order::acq_rel ? memory_order::release
         : order == memory_order::acquire ? memory_order::relaxed : order;
}

// The type of an order or scope that the caller left out. Clang makes a switch of any other than a constant.
template <auto Value> struct by_default {
  constexpr operator decltype(Value)() const { return Value; }
};

} // namespace detail

#define SYCL_LOWER_ORDERED(Default) template <class Order = detail::by_default<Default>, class Scope = default_scope_t>
#define SYCL_LOWER_FOLDED(convert, value)                                                                              \
  (__is_enum(decltype(value)) ? detail::convert(value) : constant<detail::convert(decltype(value){})>)
#define SYCL_LOWER_ORDER_AND_SCOPE SYCL_LOWER_FOLDED(clang_order, order), SYCL_LOWER_FOLDED(clang_scope, scope)

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space Space = access::address_space::generic_space>
class atomic_ref {
  static_assert((__is_arithmetic(T) || __is_pointer(T)) && (sizeof(T) == 4 || sizeof(T) == 8),
                "atomic_ref takes numbers of 32 or 64 bits, and pointers");
  using default_scope_t = detail::by_default<DefaultScope>;
  using bits = detail::conditional<sizeof(T) == 4, uint32_t, uint64_t>;
  using stored = detail::conditional<__is_floating_point(T), bits, T>;
  template <int Value> static constexpr int constant = Value;
  T *object;

  stored *storage() const { return reinterpret_cast<stored *>(object); }

  template <class F, class Order, class Scope> T update(F next, Order order, Scope scope) const {
    T old = load(detail::by_default<memory_order::relaxed>{}, scope);
    while (!compare_exchange_strong(old, next(old), order, scope)) {}
    return old;
  }

public:
  using value_type = T;
  using difference_type = detail::conditional<__is_pointer(T), ptrdiff_t, T>;
  static constexpr size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = detail::read_order(DefaultOrder);
  static constexpr memory_order default_write_order = detail::write_order(DefaultOrder);
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T &object) : object(&object) {}
  atomic_ref(const atomic_ref &) = default;
  atomic_ref &operator=(const atomic_ref &) = delete;
  bool is_lock_free() const { return true; }

  SYCL_LOWER_ORDERED(default_read_order) T load(Order order = {}, Scope scope = {}) const {
    return __builtin_bit_cast(T, __scoped_atomic_load_n(storage(), SYCL_LOWER_ORDER_AND_SCOPE));
  }
  SYCL_LOWER_ORDERED(default_write_order) void store(T value, Order order = {}, Scope scope = {}) const {
    __scoped_atomic_store_n(storage(), __builtin_bit_cast(stored, value), SYCL_LOWER_ORDER_AND_SCOPE);
  }
  SYCL_LOWER_ORDERED(DefaultOrder) T exchange(T value, Order order = {}, Scope scope = {}) const {
    stored raw = __builtin_bit_cast(stored, value);
    return __builtin_bit_cast(T, __scoped_atomic_exchange_n(storage(), raw, SYCL_LOWER_ORDER_AND_SCOPE));
  }

  SYCL_LOWER_ORDERED(DefaultOrder)
  bool compare_exchange_strong(T &expected, T desired, Order order = {}, Scope scope = {}) const {
    stored seen = __builtin_bit_cast(stored, expected);
    bool swapped = __scoped_atomic_compare_exchange_n(
        storage(), &seen, __builtin_bit_cast(stored, desired), false, SYCL_LOWER_FOLDED(clang_order, order),
        __is_enum(Order) ? detail::clang_order(detail::read_order(order))
                         : constant<detail::clang_order(detail::read_order(Order{}))>,
        SYCL_LOWER_FOLDED(clang_scope, scope));
    if (!swapped) expected = __builtin_bit_cast(T, seen);
    return swapped;
  }
  bool compare_exchange_strong(T &expected, T desired, memory_order success, memory_order failure,
                               memory_scope scope = DefaultScope) const {
    // One order that is as strong as both.
    bool both = success == memory_order::release && failure == memory_order::acquire;
    memory_order order = both ? memory_order::acq_rel : success > failure ? success : failure;
    return compare_exchange_strong(expected, desired, order, scope);
  }
  template <class... Rest> bool compare_exchange_weak(T &expected, T desired, Rest... rest) const {
    return compare_exchange_strong(expected, desired, rest...);
  }

  // Devices have these operations for integers; for other types, they are a loop that compares and exchanges.
#define SYCL_LOWER_FETCH(name, result)                                                                                 \
  SYCL_LOWER_ORDERED(DefaultOrder) T fetch_##name(difference_type operand, Order order = {}, Scope scope = {}) const { \
    if constexpr (__is_integral(T)) return __scoped_atomic_fetch_##name(object, operand, SYCL_LOWER_ORDER_AND_SCOPE);  \
    else return update([=](T old) { return result; }, order, scope);                                                   \
  }
#define SYCL_LOWER_ASSIGNING(name, op)                                                                                 \
  SYCL_LOWER_FETCH(name, old op operand)                                                                               \
  T operator op##=(difference_type operand) const { return fetch_##name(operand) op operand; }
  SYCL_LOWER_ASSIGNING(add, +) SYCL_LOWER_ASSIGNING(sub, -)
  SYCL_LOWER_ASSIGNING(and, &) SYCL_LOWER_ASSIGNING(or, |) SYCL_LOWER_ASSIGNING(xor, ^)
  SYCL_LOWER_FETCH(min, operand < old ? operand : old) SYCL_LOWER_FETCH(max, old < operand ? operand : old)
#undef SYCL_LOWER_ASSIGNING
#undef SYCL_LOWER_FETCH

  operator T() const { return load(); }
  T operator=(T value) const { return store(value), value; }
  T operator++(int) const { return fetch_add(1); }
  T operator--(int) const { return fetch_sub(1); }
  T operator++() const { return *this += 1; }
  T operator--() const { return *this -= 1; }
};
#undef SYCL_LOWER_ORDER_AND_SCOPE
#undef SYCL_LOWER_FOLDED
#undef SYCL_LOWER_ORDERED

inline void atomic_fence(memory_order order, memory_scope scope) {
  if (order != memory_order::relaxed)
    __spirv_MemoryBarrier(detail::spirv_scope(scope),
                          detail::spirv_order(order) | detail::local_memory | detail::global_memory);
}

} // namespace _V1
} // namespace sycl
