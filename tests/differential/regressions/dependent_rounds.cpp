// In a group narrower than a vector, two rounds of one item's loop must not run side by side.
// Failed in cpu cpu-entry on oclgrind-cl

// Groups of 3, u = 0, n = 3
KERNEL void dependent_rounds(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  out += g.get_group_linear_id() * 32;
  unsigned sums[16] = {};
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    size_t size = g.get_local_range(0);
    for (size_t j = it.get_local_id(0); j < 32; j += size) sums[j % size] += a[j];
  });
  for (int e = 0; e < 3; ++e) out[e] = sums[e];
}
