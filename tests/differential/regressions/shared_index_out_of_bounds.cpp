// Intel's CPU runtime loads from a private array before the test of an index that all items share.
// Failed in any on intel-spirv

// Groups of 3x8, u = 0, n = 3
KERNEL void shared_index_out_of_bounds(sycl::group<2> g, unsigned *a, unsigned *b, float *typed, unsigned *, unsigned *, unsigned, int) {
  a += g.get_group_linear_id() * 264, b += g.get_group_linear_id() * 264;
  unsigned list[4] = {b[1], 2, 3, 4};
  unsigned chosen = checked(list, int(g.get_group_id(1)) * -2 + 1, 4);
  g.parallel_for_work_item([&](sycl::h_item<2> it) { b[it.get_local_id(0) * 8 + it.get_local_id(1)] += 1; });
  a[1] = chosen;
}
