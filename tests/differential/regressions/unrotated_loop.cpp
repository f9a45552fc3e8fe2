// Intel's CPU runtime hangs in the loop over `k6`.
// Failed in any on intel-spirv

// Groups of 44, u = 0xfffb, n = 13
KERNEL void unrotated_loop(sycl::nd_item<1> item, unsigned *a, unsigned *b, double *typed, unsigned *out, unsigned *totals, const unsigned u, const int n, Local local) {
  const auto g = item.get_group();
  const size_t start = g.get_group_linear_id() * 264;
  a += start, b += start + 5, typed += start, out += start;
  unsigned *const tile = &local[0];
  phase(item, [&](Item<1> it) {
    const size_t x = it.get_local_id(0), i = x, count = it.get_local_range().size();
    for (int e = i; e < 256; e += count) tile[e] = e * 5u + u;
  });
  signed char mine3 = (signed char)((unsigned(item.get_local_linear_id()) + checked(tile, (short)(unsigned(g.get_group_linear_id()) * -2 - n), 256)));
  switch (unsigned(float(17u & 1023u) * 0.5f + float(unsigned(g.get_local_range(0)) & 1023u)) % 5u) {
    case 2: {
      phase(item, [&](Item<1> it) {
        const int x = it.get_local_id(0), i = x, count = it.get_local_range().size();
        for (int k6 = int(x); k6 < 44; k6 += 15) {
          if (((int)k6 >= (int)(6))) {
            mine3 = (signed char)((unsigned(mine3) * 3u + unsigned((short)unsigned(tile[i]))));
          }
        }
      });
    } break;
  }
  phase(item, [&](Item<1> it) {
    const unsigned x = it.get_local_id(0), i = x, count = it.get_local_range().size();
    for (int e = 0; e < 1; e += 1) out[i] = out[i] * 31u + unsigned(mine3);
  });
}
