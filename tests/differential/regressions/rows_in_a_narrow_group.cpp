// In a group narrower than a vector all items run one by one, so a step of several rows would skip some.
// Failed in cpu-entry on oclgrind-cl

// Groups of 4x4, u = 0, n = 3
KERNEL void rows_in_a_narrow_group(sycl::group<2> g, unsigned *, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int) {
  out += g.get_group_linear_id() * 128;
  g.parallel_for_work_item(sycl::range<2>(8, 16), [&](sycl::h_item<2> it) { out[it.get_local_id(0) * 16 + it.get_local_id(1)] = 1; });
}
