// Intel's CPU runtime would let all lanes of a vector share the elements that a condition picks.
// Failed in any on intel-spirv

// Groups of 64, u = 9, n = 3
KERNEL void index_from_a_condition(sycl::group<1> g, unsigned *, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  out += g.get_group_linear_id() * 64;
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    const size_t i = it.get_local_id(0);
    unsigned bins[4] = {1, 1, 1, 1};
    bins[n & 1] = 4;
    for (size_t k = 4; k; k >>= 1)
      for (unsigned j = 4; j; j >>= 1) bins[i > 6] = bins[i > 6] * 3 + 1;
    out[i] = ((bins[0] * 31 + bins[1]) * 31 + bins[2]) * 31 + bins[3];
  });
}
