// One index of a private array goes through a volatile variable, and only a test bounds another.
// Failed in any on intel-spirv intel-cl

// Groups of 8x16, u = 0xfffffff3, n = 1
KERNEL void two_kinds_of_hidden_index(sycl::nd_item<2> item, unsigned *a, unsigned *b, float *typed, unsigned *out, unsigned *totals, const unsigned u, const int n, Local local) {
  const auto g = item.get_group();
  const size_t start = g.get_group_linear_id() * 1032;
  a += start, b += start + 0, typed += start, out += start;
  unsigned *const tile = &local[0];
  phase(item, [&](Item<2> it) {
    const size_t y = it.get_local_id(0), x = it.get_local_id(1), i = (y) * size_t(it.get_local_range(1)) + x, count = it.get_local_range().size();
    for (int e = i; e < 1024; e += count) tile[e] = e * 5u + u;
  });
  size_t mine2[4] = {(size_t)((unsigned(item.get_local_linear_id()) + 1u)), 2, 3, 4};
  signed char mine3 = (signed char)((unsigned(item.get_local_linear_id()) + 1u));
  phase(item, [&](Item<2> it) {
    const unsigned y = it.get_local_id(0), x = it.get_local_id(1), i = (y) * unsigned(it.get_local_range(1)) + x, count = it.get_local_range().size();
    unsigned v4 = 1u;
    *(!((unsigned(mine3) <= 1u) && 1u) ? &mine2[unsigned(g.get_local_range(0)) & 3] : &mine2[sycl::min(sycl::max((int(x) * 2 - n), 0), 3)]) = (size_t)(1u);
    for (unsigned k5 = unsigned(y); k5 < unsigned(y) + unsigned(unsigned(tile[unsigned(tile[sycl::min(sycl::max((int(g.get_group_linear_id()) - n), 0), 1023)]) & 1023]) % 4u); ++k5) {
      if (((signed char)x >= (signed char)(11))) {
        a[i] = (unsigned(a[i]) * 3u + unsigned((signed char)((size_t)(signed char)roughly(sycl::sin(argument<double>(checked(mine2, (short)(unsigned(k5) - 4), 4)))) - (size_t)(unsigned char)1u >> 32)));
      }
    }
    a[i] = (unsigned(a[i]) * 3u + v4);
  });
}
