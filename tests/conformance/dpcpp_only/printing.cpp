// printf prints once from group code and once for each item from a region.
#include "launch.hpp"
using namespace check;

int main() {
  env e;
  auto kernel = [=](group g) {
    using sycl::ext::oneapi::experimental::printf;
    printf("group %d\n", int(g.get_group_id(0)));
    g.parallel_for_work_item(sycl::range<1>(g.get_group_id(0)), [&](item it) { printf("item %d\n", int(it.get_global_id(0))); });
  };
  prints("printf", [&] { launch(e, kernel); }, {"group 0", "group 1", "group 2", "item 12", "item 24", "item 25"});
  return pass();
}
