// Element 2i and element i + (i mod size) belong to different items, so a barrier must part them.
// Failed in any on oclgrind-cl

// Groups of 8, u = 0, n = 3
KERNEL void logical_plus_physical(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  out += g.get_group_linear_id() * 32;
  unsigned tile[64];
  g.parallel_for_work_item(sycl::range<1>(32), [&](sycl::h_item<1> it) { tile[2 * it.get_local_id(0)] = it.get_local_id(0); });
  g.parallel_for_work_item(sycl::range<1>(16), [&](sycl::h_item<1> it) {
    out[it.get_local_id(0)] = tile[it.get_local_id(0) + it.get_physical_local_id(0)];
  });
}
