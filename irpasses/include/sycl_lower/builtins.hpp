// The device's own ids, sizes and barriers, under the names of SPIR-V-friendly IR.
#pragma once
#include "range.hpp"

[[gnu::const]] size_t __spirv_BuiltInLocalInvocationId(int axis) noexcept;
[[gnu::const]] size_t __spirv_BuiltInWorkgroupSize(int axis) noexcept;
[[gnu::const]] size_t __spirv_BuiltInGlobalInvocationId(int axis) noexcept;
[[gnu::const]] size_t __spirv_BuiltInGlobalSize(int axis) noexcept;
[[gnu::const]] size_t __spirv_BuiltInWorkgroupId(int axis) noexcept;
[[gnu::const]] size_t __spirv_BuiltInNumWorkgroups(int axis) noexcept;
void __spirv_ControlBarrier(int execution_scope, int memory_scope, int semantics) noexcept;
void __spirv_MemoryBarrier(int memory_scope, int semantics) noexcept;

// Defines a query for all N dimensions, and for one. SYCL's last dimension is the device's first axis.
#define SYCL_LOWER_QUERY(Result, name, builtin)                                                                        \
  Result<N> name() const {                                                                                             \
    if constexpr (N == 1) return {builtin(0)};                                                                         \
    else if constexpr (N == 2) return {builtin(1), builtin(0)};                                                        \
    else return {builtin(2), builtin(1), builtin(0)};                                                                  \
  }                                                                                                                    \
  size_t name(int dimension) const { return builtin(N == 1 ? 0 : N - 1 - dimension); }

namespace sycl {
inline namespace _V1 {
namespace detail {

// SPIR-V specification, "Scope <id>" and "Memory Semantics <id>".
enum spirv : int { workgroup = 2, subgroup = 3, sequential = 0x10, local_memory = 0x100, global_memory = 0x200 };

constexpr int spirv_scope(memory_scope scope) { return 4 - int(scope); }
constexpr int spirv_order(memory_order order) { return order == memory_order::relaxed ? 0 : 1 << int(order); }
constexpr int spirv_memory(access::fence_space space) { return (int(space) + 1) * local_memory; }

} // namespace detail
} // namespace _V1
} // namespace sycl
