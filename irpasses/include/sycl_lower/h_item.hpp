// h_item, and the queries of a group.
#pragma once
#include "builtins.hpp"

namespace sycl {
inline namespace _V1 {

template <int N = 1> class h_item {
  id<N> logical_id;
  range<N> logical_range;

public:
  static constexpr int dimensions = N;
  h_item(const id<N> &logical_id, const range<N> &logical_range)
      : logical_id(logical_id), logical_range(logical_range) {}

  SYCL_LOWER_QUERY(id, get_global_id, __spirv_BuiltInGlobalInvocationId)
  SYCL_LOWER_QUERY(range, get_global_range, __spirv_BuiltInGlobalSize)
  SYCL_LOWER_QUERY(id, get_physical_local_id, __spirv_BuiltInLocalInvocationId)
  SYCL_LOWER_QUERY(range, get_physical_local_range, __spirv_BuiltInWorkgroupSize)

  id<N> get_logical_local_id() const { return logical_id; }
  size_t get_logical_local_id(int dimension) const { return logical_id.values[dimension]; }
  range<N> get_logical_local_range() const { return logical_range; }
  size_t get_logical_local_range(int dimension) const { return logical_range.values[dimension]; }
  id<N> get_local_id() const { return logical_id; }
  size_t get_local_id(int dimension) const { return logical_id.values[dimension]; }
  range<N> get_local_range() const { return logical_range; }
  size_t get_local_range(int dimension) const { return logical_range.values[dimension]; }

  item<N, false> get_global() const { return {get_global_id(), get_global_range()}; }
  item<N, false> get_physical_local() const { return {get_physical_local_id(), get_physical_local_range()}; }
  item<N, false> get_logical_local() const { return {logical_id, logical_range}; }
  item<N, false> get_local() const { return get_logical_local(); }
  bool operator==(const h_item &other) const { return get_logical_local() == other.get_logical_local(); }
  bool operator!=(const h_item &other) const { return !(*this == other); }
};

namespace detail {

// Holds no data. Its size of 1, 2 or 4 bytes shows N to the passes, even where a kernel's name is not mangled.
template <int N> struct alignas(1 << (N - 1)) group_queries {
  using id_type = id<N>;
  using range_type = range<N>;
  using linear_id_type = size_t;
  static constexpr int dimensions = N;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  SYCL_LOWER_QUERY(id, get_group_id, __spirv_BuiltInWorkgroupId)
  SYCL_LOWER_QUERY(id, get_id, __spirv_BuiltInWorkgroupId)
  SYCL_LOWER_QUERY(id, get_local_id, __spirv_BuiltInLocalInvocationId)
  SYCL_LOWER_QUERY(range, get_group_range, __spirv_BuiltInNumWorkgroups)
  SYCL_LOWER_QUERY(range, get_local_range, __spirv_BuiltInWorkgroupSize)
  SYCL_LOWER_QUERY(range, get_global_range, __spirv_BuiltInGlobalSize)

  size_t operator[](int dimension) const { return get_group_id(dimension); }
  range<N> get_max_local_range() const { return get_local_range(); }
  size_t get_group_linear_id() const { return linear_index(get_group_id(), get_group_range()); }
  size_t get_linear_id() const { return get_group_linear_id(); }
  size_t get_local_linear_id() const { return linear_index(get_local_id(), get_local_range()); }
  size_t get_group_linear_range() const { return get_group_range().size(); }
  size_t get_local_linear_range() const { return get_local_range().size(); }
  bool leader() const { return get_local_linear_id() == 0; }
  bool operator==(const group_queries &) const { return true; }
  bool operator!=(const group_queries &) const { return false; }
};

} // namespace detail
} // namespace _V1
} // namespace sycl
