// group and private_memory. The bodies are the code of one physical item; the passes add guards and barriers.
#pragma once
#include "checks.hpp"
#include "h_item.hpp"
#include "pointer.hpp"

namespace sycl {
inline namespace _V1 {

struct device_event {
  void wait() const;
};

template <int N = 1> class group : public detail::group_queries<N> {
  template <class T>
  SYCL_LOWER_MARK("work_item_scope")
  void copy_own_share(T *target, size_t target_stride, const T *source, size_t source_stride, size_t count) const {
    for (size_t i = this->get_local_linear_id(); i < count; i += this->get_local_linear_range())
      target[i * target_stride] = source[i * source_stride];
  }

public:
  template <class F> SYCL_LOWER_MARK("parallel_for_work_item") void parallel_for_work_item(const F &body) const {
    body(h_item<N>(this->get_local_id(), this->get_local_range()));
  }

  template <class F>
  SYCL_LOWER_MARK("parallel_for_work_item")
  void parallel_for_work_item(range<N> logical, const F &body) const {
#define SYCL_LOWER_EACH(index, axis)                                                                                   \
  for (size_t index = __spirv_BuiltInLocalInvocationId(axis); index < logical.values[N - 1 - axis];                    \
       index += __spirv_BuiltInWorkgroupSize(axis) SYCL_LOWER_IF_CHECKED(, detail::end_logical_item()))
    if constexpr (N == 1) {
      SYCL_LOWER_EACH(x, 0) body(h_item<1>({x}, logical));
    } else if constexpr (N == 2) {
      SYCL_LOWER_EACH(y, 1) SYCL_LOWER_EACH(x, 0) body(h_item<2>({y, x}, logical));
    } else {
      SYCL_LOWER_EACH(z, 2) SYCL_LOWER_EACH(y, 1) SYCL_LOWER_EACH(x, 0) body(h_item<3>({z, y, x}, logical));
    }
#undef SYCL_LOWER_EACH
  }

  // The items share out the elements. The stride applies to the end that is in global memory.
  template <class T, class Source, access::address_space To, access::address_space From, access::decorated A,
            access::decorated B>
  device_event async_work_group_copy(multi_ptr<T, To, A> target, multi_ptr<Source, From, B> source, size_t count,
                                     size_t stride = 1) const {
    constexpr auto local = access::address_space::local_space, global = access::address_space::global_space;
    static_assert((To == local && From == global) || (To == global && From == local),
                  "a group copy runs between local and global memory");
    static_assert(__is_same(const T, const Source), "both ends of a group copy have the same element type");
    copy_own_share(target.get(), To == global ? stride : 1, source.get(), From == global ? stride : 1, count);
    return {};
  }

  void mem_fence(access::fence_space space = access::fence_space::global_and_local) const {
    __spirv_MemoryBarrier(detail::workgroup, detail::sequential | detail::spirv_memory(space));
  }
  template <class... Events> void wait_for(Events...) const {
    __spirv_ControlBarrier(detail::workgroup, detail::workgroup,
                           detail::sequential | detail::local_memory | detail::global_memory);
  }
};

inline void device_event::wait() const { group<1>().wait_for(); }

template <int N> void group_barrier(group<N>, memory_scope fence_scope = memory_scope::work_group) {
  __spirv_ControlBarrier(detail::workgroup, detail::spirv_scope(fence_scope),
                         detail::sequential | detail::local_memory | detail::global_memory);
}

template <class T, int N = 1> class private_memory {
  T value;

public:
  private_memory(const group<N> &) {}
  T &operator()(const h_item<N> &) { return value; }
};

} // namespace _V1
} // namespace sycl
