// What makes a function, a lambda or a functor a kernel.
#pragma once
#include "nd_item.hpp"

#define SYCL_LOWER_KERNEL SYCL_EXTERNAL SYCL_LOWER_MARK("sycl_kernel")

// Clang does not know [[sycl::reqd_work_group_size(...)]], so the name closes the brackets and adds an annotation.
#ifdef __SYCL_DEVICE_ONLY__
#define SYCL_LOWER_ATTRIBUTE(...) read_by_sycl_lower]] __attribute__((annotate(__VA_ARGS__))) [[
#define reqd_work_group_size(...) SYCL_LOWER_ATTRIBUTE("sycl_reqd_work_group_size", __VA_ARGS__)
#define reqd_sub_group_size(...) SYCL_LOWER_ATTRIBUTE("sycl_reqd_sub_group_size", __VA_ARGS__)
#endif

namespace sycl {
inline namespace _V1 {
namespace detail {

// The variable is gone if the optimiser has run, and then the passes refuse hierarchical kernels.
SYCL_EXTERNAL SYCL_LOWER_MARK("sycl_unoptimised") inline void optimiser_probe() { [[maybe_unused]] int variable = 0; }

template <int N, class F>
SYCL_LOWER_MARK("work_group_scope") SYCL_LOWER_MARK("sycl_dimensions", N) void run_group(const F &body) {
  body(group<N>());
}

template <int N, class F> SYCL_LOWER_MARK("sycl_dimensions", N) void run_item(const F &body) { body(nd_item<N>()); }

template <class F, class Argument> auto accepts(int) -> decltype(declval<const F &>()(declval<Argument>()), char());
template <class F, class Argument> long accepts(...);
template <class F, class Argument> inline constexpr bool takes = sizeof(accepts<F, Argument>(0)) == 1;

} // namespace detail

namespace lower {

// Each makes a kernel of `body`, with an argument for each capture or field. The call itself is never run.
template <class Name, int N, class F> SYCL_LOWER_ENTRY_POINT(Name) void parallel_for_work_group(F body) {
  detail::run_group<N>(body);
}

template <class Name, int N, class F> SYCL_LOWER_ENTRY_POINT(Name) void parallel_for(F body) {
  detail::run_item<N>(body);
}

// The same, for a body that names the type of its parameter.
template <class Name, class F> void kernel(F body) {
  if constexpr (detail::takes<F, group<1>>) parallel_for_work_group<Name, 1>(body);
  else if constexpr (detail::takes<F, group<2>>) parallel_for_work_group<Name, 2>(body);
  else if constexpr (detail::takes<F, group<3>>) parallel_for_work_group<Name, 3>(body);
  else if constexpr (detail::takes<F, nd_item<1>>) parallel_for<Name, 1>(body);
  else if constexpr (detail::takes<F, nd_item<2>>) parallel_for<Name, 2>(body);
  else if constexpr (detail::takes<F, nd_item<3>>) parallel_for<Name, 3>(body);
  else static_assert(!sizeof(F), "a kernel has a const operator() that takes a sycl::group or a sycl::nd_item");
}

} // namespace lower
} // namespace _V1
} // namespace sycl
