// A logical range of 1 must leave no loop: PoCL drops the code round one that could be endless.
// Failed in any on pocl-cl

// Groups of 12, u = 0, n = 3
KERNEL void range_of_one(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int) {
  a += g.get_group_linear_id() * 72, out += g.get_group_linear_id() * 72;
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_local_id(0)] = a[it.get_local_id(0)]; });
  a[1] = 1;
  g.parallel_for_work_item(sycl::range<1>(1), [&](sycl::h_item<1>) {});
  for (int e = 0; e < 4; ++e) out[0] = out[0] * 31u + e;
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_local_id(0)] += a[1]; });
}
