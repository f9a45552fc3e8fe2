// Intel's CPU runtime would lose the items' copies of `table` at the barrier, so it goes to local memory.
// Failed in any on intel-spirv

// Groups of 64, u = 9, n = 3
KERNEL void private_or_global(sycl::group<1> g, unsigned *a, unsigned *b, float *typed, unsigned *out, unsigned *, unsigned u, int n) {
  a += g.get_group_linear_id() * 64, out += g.get_group_linear_id() * 64;
  unsigned table[4] = {5, 6, 7, u};
  const unsigned *source = n == 3 ? table : b;
  g.parallel_for_work_item([&](sycl::h_item<1> it) { a[it.get_local_id(0)] += 1; });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_local_id(0)] = source[it.get_local_id(0) & 3] + a[5]; });
}
