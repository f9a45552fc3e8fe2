// nd_item, for kernels that are written for one item.
#pragma once
#include "group.hpp"
#include "sub_group.hpp"

namespace sycl {
inline namespace _V1 {

// Holds no data; see detail::group_queries for its size.
template <int N = 1> class alignas(1 << (N - 1)) nd_item {
public:
  static constexpr int dimensions = N;

  SYCL_LOWER_QUERY(id, get_global_id, __spirv_BuiltInGlobalInvocationId)
  SYCL_LOWER_QUERY(id, get_local_id, __spirv_BuiltInLocalInvocationId)
  SYCL_LOWER_QUERY(range, get_global_range, __spirv_BuiltInGlobalSize)
  SYCL_LOWER_QUERY(range, get_local_range, __spirv_BuiltInWorkgroupSize)
  SYCL_LOWER_QUERY(range, get_group_range, __spirv_BuiltInNumWorkgroups)

  group<N> get_group() const { return {}; }
  sub_group get_sub_group() const { return {}; }
  id<N> get_offset() const { return {}; }
  size_t get_group(int dimension) const { return get_group().get_group_id(dimension); }
  size_t get_global_linear_id() const { return detail::linear_index(get_global_id(), get_global_range()); }
  size_t get_local_linear_id() const { return get_group().get_local_linear_id(); }
  size_t get_group_linear_id() const { return get_group().get_group_linear_id(); }
  nd_range<N> get_nd_range() const { return {get_global_range(), get_local_range()}; }
  bool operator==(const nd_item &) const { return true; }
  bool operator!=(const nd_item &) const { return false; }

  void mem_fence(access::fence_space space = access::fence_space::global_and_local) const { get_group().mem_fence(space); }
  void barrier(access::fence_space space = access::fence_space::global_and_local) const {
    __spirv_ControlBarrier(detail::workgroup, detail::workgroup, detail::sequential | detail::spirv_memory(space));
  }
  template <class... Arguments> device_event async_work_group_copy(Arguments... arguments) const {
    return get_group().async_work_group_copy(arguments...);
  }
  template <class... Events> void wait_for(Events... events) const { get_group().wait_for(events...); }
};

} // namespace _V1
} // namespace sycl
