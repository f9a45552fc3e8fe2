// An address is computed only if some lane runs.
// Failed in cpu-entry on pocl-cl pocl-spirv

// Groups of 12, u = 0xfd, n = 5
KERNEL void address_of_one_lane(sycl::nd_item<1> item, unsigned *a, unsigned *b, short *typed, unsigned *out, unsigned *totals, const unsigned u, const int n, Local local) {
  const auto g = item.get_group();
  const size_t start = g.get_group_linear_id() * 72;
  a += start, b += start + 5, typed += start, out += start;
  unsigned *const tile = &local[0];
  phase(item, [&](Item<1> it) {
    const size_t x = it.get_local_id(0), i = x, count = it.get_local_range().size();
    for (int e = i; e < 64; e += count) tile[e] = e * 5u + u;
  });
  unsigned mine1[4] = {(unsigned(item.get_local_linear_id()) + 1u), 2, 3, 4};
  float mine2 = float((unsigned(item.get_local_linear_id()) + 1u) & 1023u);
  if (1u) {
    if (1u) {
      phase(item, [&](Item<1> it) {
        const unsigned x = it.get_local_id(0), i = x, count = it.get_local_range().size();
        if (i + 1 == count) {
          switch (unsigned(it.get_global_range(0)) % 5u) {
            case 1: case 4: {
              if (1u) {
                typed[(short)((it.get_local_id(0) / 3) + 4)] = (short)((unsigned(typed[(short)((it.get_local_id(0) / 3) + 4)]) * 3u + encoding(Half(any_value<Half>((unsigned(tile[i + 1]) + 1u)) == any_value<Half>(1u) ? any_value<Half>(1u) : Half(-any_value<Half>(1u))))));
              }
            }
          }
        }
      });
    }
  }
}
