// A loop that strides by the group's size must stay inside the loop that holds it.
// Failed in cpu-entry on oclgrind-cl

// Groups of 16, u = 0, n = 3
KERNEL void strided_inner_loop(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  out += g.get_group_linear_id() * 32;
  unsigned hashes[16] = {};
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    for (int round = 0; round < n; ++round)
      for (size_t j = it.get_local_id(0); j < 64; j += g.get_local_range(0)) hashes[j % 16] = hashes[j % 16] * 3 + a[j];
  });
  for (int e = 0; e < 16; ++e) out[e] = hashes[e];
}
