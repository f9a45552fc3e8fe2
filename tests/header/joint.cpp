#include <sycl/sycl.hpp>

using namespace sycl;

// `out` has n sums, and then 3 numbers.
template <class Group> void joint(Group g, const int *in, int n, int *out, bool writes) {
  // The latest large number: this is associative, but not commutative.
  joint_inclusive_scan(g, in, in + n, out, [](int a, int b) { return b > 50 ? b : a; });
  joint_exclusive_scan(g, out, out + n, out, 7, plus<int>());
  int results[] = {joint_reduce(g, in, in + n, minimum<>()),
                   int(2 * joint_reduce(g, in, in + n, 0.5f, [](float a, float b) { return a + b; })),
                   joint_all_of(g, in, in + n, [](int x) { return x > -99; })};
  for (int i = 0; i < 3 && writes; ++i) out[n + i] = results[i];
}

SYCL_LOWER_KERNEL void in_group_code(group<1> g, const int *in, int n, int *out) { joint(g, in, n, out, true); }
SYCL_LOWER_KERNEL void in_two_dimensions(group<2> g, const int *in, int n, int *out) { joint(g, in, n, out, true); }
SYCL_LOWER_KERNEL void in_items(nd_item<1> it, const int *in, int n, int *out) {
  joint(it.get_group(), in, n, out, it.get_local_id(0) == it.get_local_range(0) - 1);
}
SYCL_LOWER_KERNEL void in_a_sub_group(nd_item<1> it, const int *in, int n, int *out) {
  sub_group items = it.get_sub_group();
  if (items.get_group_linear_id() == 0) joint(items, in, n, out, items.leader());
}

SYCL_LOWER_KERNEL void normalise(group<1> g, const float *in, int n, float *out) {
  float squares[600];
  const float *row = in + g.get_group_id(0) * n;
  g.parallel_for_work_item(range<1>(n), [&](h_item<1> it) {
    size_t i = it.get_local_id(0);
    squares[i] = row[i] * row[i];
  });
  float sum = joint_reduce(g, squares, squares + n, plus<>());
  joint_inclusive_scan(g, squares, squares + n, squares, plus<>());
  g.parallel_for_work_item(range<1>(n), [&](h_item<1> it) {
    size_t i = it.get_local_id(0);
    out[g.get_group_id(0) * n + i] = squares[i] / sum;
  });
}
