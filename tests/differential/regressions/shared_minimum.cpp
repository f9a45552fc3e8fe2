// Intel's CPU runtime crashes on an index that all items get from the builtin min.
// Failed in any on intel-spirv

// Groups of 8x16, u = 0, n = 3
KERNEL void shared_minimum(sycl::group<2> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int) {
  a += g.get_group_linear_id() * 1032, out += g.get_group_linear_id() * 128;
  unsigned value = (a[sycl::min(int(g.get_group_linear_id()), 1) & 1023] ^ 1u) & 1023u;
  g.parallel_for_work_item([&](sycl::h_item<2> it) {
    for (int k = it.get_global_id(0); k < int(it.get_global_id(0)) + int((value ^ 1u) % 4u); ++k) {}
  });
  out[0] = out[0] * 31u + value;
}
