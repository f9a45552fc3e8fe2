// SROA puts a phi of a group variable's one value into a region, and a later region uses it.
// Failed in cpu-entry on native-sse

// Groups of 2x3, u = 0x9, n = 12
KERNEL void group_value_through_a_region(sycl::group<2> g, unsigned *a, unsigned *b, float *typed, unsigned *out, unsigned *totals, const unsigned u, const int n) {
  const size_t start = g.get_group_linear_id() * 136;
  a += start, b += start + 1, typed += start, out += start;
  unsigned v1[4] = {(unsigned(n) * 1u), 2, 3, 4};
  short v2[4] = {(short)(1u), 2, 3, 4};
  unsigned v3 = 1u;
  a[75] = (1u + unsigned((unsigned)unsigned(typed[unsigned(v1[unsigned(v1[2]) & 3]) & 127])));
  g.parallel_for_work_item([&, v3](sycl::h_item<2> it) {
    const int y = it.get_local_id(0), x = it.get_local_id(1), i = (y) * int(it.get_local_range(1)) + x, count = it.get_local_range().size();
    if (int(x) >= int(1u % 9u)) return;
    const size_t c8 = (((size_t)i < (size_t)(7)) ? 1u : unsigned(v1[sycl::min(sycl::max((int(x) - 5), 0), 3)]));
  });
  unsigned c11 = 1;
  for (int e = 0; e < (n & 7) + 2; ++e) {
    c11 += b[e];
  }
  if (c11 & 1) {
    g.parallel_for_work_item([&](sycl::h_item<2> it) {
      const size_t y = it.get_local_id(0), x = it.get_local_id(1), i = (y) * size_t(it.get_local_range(1)) + x, count = it.get_local_range().size();
      const int chosen14 = 1u % 6u;
      if (i == chosen14) {
        mix(v2[(unsigned char)(unsigned(it.get_physical_local_id(0)) - 2) & 3], v2[(unsigned)(unsigned(it.get_global_id(0)) - 1) & 3], unsigned(v1[0]));
      }
    });
  }
  for (int e = 0; e < 4; ++e) out[0] = out[0] * 31u + unsigned(v2[e]);
}
