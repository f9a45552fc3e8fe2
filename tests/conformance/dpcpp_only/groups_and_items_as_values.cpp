// A group and an h_item can be copied, compared and kept, also in kernels without a region or a group size.
#include "launch.hpp"
#include <optional>
using namespace check;

template <int D> void in_dimensions(env &e, sycl::range<D> groups, sycl::range<D> size) {
  int count = groups.size(), items = size.size(), *per_group = e.zeros(count), *per_item = e.zeros(count * items);
  e.q.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(groups, [=](sycl::group<D> g) {
      sycl::group<D> copy(g), moved(std::move(copy));
      copy = moved;
      per_group[g.get_group_linear_id()] += (copy == g) + (g.get_local_range() == g.get_max_local_range()) + g.leader();
    });
  }).wait();
  each("group", per_group, count, [](int) { return 3; });

  e.q.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(groups, size, [=](sycl::group<D> g) {
      std::optional<sycl::h_item<D>> last;
      sycl::private_memory<std::optional<sycl::h_item<D>>, D> own(g);
      sycl::range<D> logical = size;
      logical[0] = size[0] * (1 + g.get_group_linear_id() % 3);
      g.parallel_for_work_item([&](sycl::h_item<D> it) {
        own(it) = it;
        if (it.get_local().get_linear_id() == items - 1) last = it;
      });
      int seen = last->get_physical_local().get_linear_id();
      g.parallel_for_work_item(logical, [&](sycl::h_item<D> it) {
        sycl::h_item<D> copy = it;
        bool is_own = own(it)->get_global_id() == copy.get_global_id() && copy == it;
        per_item[g.get_group_linear_id() * items + it.get_physical_local().get_linear_id()] += is_own * seen;
      });
    });
  }).wait();
  grid("h_item", per_item, count, items, [&](int g, int) { return (items - 1) * (1 + g % 3); });
}

int main() {
  env e;
  in_dimensions<1>(e, {4}, {9});
  in_dimensions<2>(e, {2, 3}, {3, 5});
  in_dimensions<3>(e, {2, 1, 2}, {2, 3, 4});
  return pass();
}
