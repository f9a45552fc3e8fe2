// Intel's CPU runtime took the shifted id for 0, if a gather also used the vector of ids.
// Failed in cpu-entry on intel-spirv intel-cl

// Groups of 64, u = 9, n = 3
KERNEL void high_bits(sycl::group<1> g, unsigned *, unsigned *b, short *typed, unsigned *out, unsigned *, unsigned, int) {
  b += g.get_group_linear_id() * 264, out += g.get_group_linear_id() * 264;
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    size_t i = it.get_local_id(0);
    b[i] = (unsigned((long)(int(i) - 8) >> 20) & 7) + typed[i ^ 1];
    out[i] = (4 * i + 32) / 64 + ((256 * i + 0xf800) & 0xf000);
  });
}
