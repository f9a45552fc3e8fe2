// The divisors of a row are a constant vector with zeros in idle lanes, for which PoCL's LLVM drops the division.
// Failed in cpu-entry on pocl-cl

// Groups of 3x8, u = 0, n = 7
KERNEL void zero_in_idle_lane(sycl::group<2> g, unsigned *, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  out += g.get_group_linear_id() * 264;
  g.parallel_for_work_item([&](sycl::h_item<2> it) {
    unsigned x = it.get_local_id(1), i = it.get_local_id(0) * 8 + x, whole = g.get_group_linear_id() + 1;
    if (i < unsigned(n)) out[i] = out[i] * 3 + (x % 5 ? whole % (x % 5) : whole);
  });
}
