// A tile of several vectors must not be wider than the group, whatever the loop's end.
// Failed in cpu-entry on oclgrind-cl

// Groups of 8, u = 0, n = 3
KERNEL void rounds_in_a_wide_tile(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  out += g.get_group_linear_id() * 32;
  unsigned sums[72] = {};
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    for (size_t j = it.get_local_id(0); j < 64; j += g.get_local_range(0)) sums[j + 8] = sums[j] + a[j];
  });
  for (int e = 0; e < 8; ++e) out[e] = sums[64 + e];
}
