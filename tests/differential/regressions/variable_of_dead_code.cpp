// A private variable is stored only in code that the driver finds dead.
// Failed in any-driver on pocl-cl

// Groups of 128, u = 0x7ffc, n = 5
KERNEL void variable_of_dead_code(sycl::group<1> g, unsigned *a, unsigned *b, short *typed, unsigned *out, unsigned *totals, const unsigned u, const int n) {
  const size_t start = g.get_group_linear_id() * 520;
  a += start, b += start + 0, typed += start, out += start;
  sycl::private_memory<unsigned, 1> mine1(g);
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    const size_t x = it.get_local_id(0), i = x, count = it.get_local_range().size();
    mine1(it) = 1u;
  });
  short tile3[512] = {};
  unsigned *const p4 = 1u ? +b : +a;
  if ((float(unsigned(g.get_group_id(0)) & 1023u) != float(unsigned(g.get_group_linear_id()) & 1023u)) && (unsigned(p4[386]) & 6u)) {
    p4[(int(g.get_group_linear_id()) * -1 - n) & 511] = (unsigned(p4[(int(g.get_group_linear_id()) * -1 - n) & 511]) * 3u + unsigned(sycl::fmin(float(1u & 1023u), float(encoding(Half(sycl::ceil(float(any_value<Half>(unsigned(g.get_group_linear_id())))))) & 1023u))));
    return;
  }
  const unsigned c5 = atomic(b[1u & 511]).fetch_add(1u);
  for (unsigned round = c5 % 3u; round; --round) {
    g.parallel_for_work_item([&](sycl::h_item<1> it) {
      const unsigned x = it.get_local_id(0), i = x, count = it.get_local_range().size();
      const size_t own7 = (i + 1u % 7u) % count;
      if (i == 0) {
        p4[own7] = (unsigned(p4[own7]) * 3u + 1u);
      }
    });
  }
}
