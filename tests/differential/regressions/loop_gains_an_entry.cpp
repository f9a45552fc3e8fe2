// A loop that tests in its middle, and ends as the one before it does.
// Failed in any on pocl-cl

// Groups of 1x20, u = 0x9, n = 16
KERNEL void loop_gains_an_entry(sycl::nd_item<2> item, unsigned *a, unsigned *b, signed char *typed, unsigned *out, unsigned *totals, const unsigned u, const int n, Local local) {
  const auto g = item.get_group();
  const size_t start = g.get_group_linear_id() * 264;
  a += start, b += start + 1, typed += start, out += start;
  unsigned *const tile = &local[0];
  phase(item, [&](Item<2> it) {
    const unsigned y = it.get_local_id(0), x = it.get_local_id(1), i = (y) * unsigned(it.get_local_range(1)) + x, count = it.get_local_range().size();
    for (int e = i; e < 256; e += count) tile[e] = e * 5u + u;
  });
  unsigned mine3 = (unsigned(item.get_local_linear_id()) + 1u);
  phase(item, [&](Item<2> it) {
    const int y = it.get_local_id(0), x = it.get_local_id(1), i = (y) * int(it.get_local_range(1)) + x, count = it.get_local_range().size();
    const int own5 = int(i) + 5;
    for (int k7 = int(3) * 2; k7 > 0; k7 /= 2) {
      for (long k8 = long((unsigned(i) + 1u) % 4u) * 2; k8 > 0; k8 /= 2) {
        tile[own5] = (unsigned(tile[own5]) * 3u + 1u);
      }
      for (int k9 = 0; k9 < int((1u - checked(typed, (signed char)(unsigned(y) - 7), 256)) % 4u); ++k9) {
        tile[own5] = 1u;
      }
    }
  });
}
