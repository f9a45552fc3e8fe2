// The items of a row share an index into a private array, which a test finds out of bounds.
// Failed in any on intel-cl intel-spirv

// Groups of 4x16, u = 0xfffffff3, n = 6
KERNEL void row_index_out_of_bounds(sycl::group<2> g, unsigned *a, unsigned *b, Half *typed, unsigned *out, unsigned *totals, const unsigned u, const int n) {
  const size_t start = g.get_group_linear_id() * 520;
  a += start, b += start + 0, typed += start, out += start;
  signed char v5[4] = {(signed char)(unsigned((long)(size_t)(size_t(g.get_group_linear_id()) + n) >> 20)), 2, 3, 4};
  for (long k7 = 0; k7 < long(3); ++k7) {
    Record record8 = make_record(1u), record9 = record8;
    g.parallel_for_work_item(sycl::range<2>(4, g.get_local_range(1) - 1), [&](sycl::h_item<2> it) {
      const int y = it.get_local_id(0), x = it.get_local_id(1), i = (y) * int(it.get_local_range(1)) + x, count = it.get_local_range().size();
      const size_t own11 = (signed char)(i + (unsigned(g.get_group_id(1)) + 1u)) + 128;
      unsigned v10 = 1u;
      size_t k12 = 0;
      do {
        a[own11] = (unsigned(a[own11]) * 3u + 1u);
        if (1u) {
          b[own11] = unsigned((unsigned char)((size_t)(size_t)1u * (size_t)(long)checked(v5, (size_t)(unsigned(y) + u), 4) >> 0));
        }
      } while (++k12 < 3 && 1u);
    });
  }
}
