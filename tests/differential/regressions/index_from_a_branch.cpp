// An index that is a constant on one path becomes a choice of pointers, which Intel's CPU runtime loses track of.
// Failed in gpu on intel-spirv

// Groups of 16, u = 0x80000005, n = 0
static unsigned helper12(sycl::group<1> &g, unsigned *first, unsigned *second, unsigned scalar, const unsigned u, const int n) {
  unsigned result = u;
  *((1u != unsigned(scalar)) ? &first[(size_t)(size_t(g.get_group_linear_id()) * 3 - 1u) & 127] : &result) = 1u;
  return result + 1u;
}
KERNEL void index_from_a_branch(sycl::group<1> g, unsigned *a, unsigned *b, float *typed, unsigned *out, unsigned *totals, const unsigned u, const int n) {
  const size_t start = g.get_group_linear_id() * 136;
  a += start, b += start + 1, typed += start, out += start;
  Span p1 = {1, 1u ? +a : +b};
  unsigned tile2[128];
  g.parallel_for_work_item(sycl::range<1>(128), [&](sycl::h_item<1> it) {
    const size_t e = it.get_local_id(0);
    tile2[e] = (unsigned(e) * 5u + 1u);
  });
  Record record4 = make_record(1u), record5 = record4;
  const unsigned c6 = atomic(a[0]).fetch_add(1u);
  if (c6 & 1) {
    record5.list[checked(p1.data, (size_t)(unsigned((c6 % 8u)) - n), 128) & 3] = (unsigned(record5.list[1u & 3]) * 3u + 1u);
    *(1u ? &record4.pair.weight : &record4.pair.weight) = (short)(unsigned((long)(int)(unsigned((c6 % 8u)) * -1 + 1u) >> 20));
    g.parallel_for_work_item(sycl::range<1>(g.get_local_range(0) - 1), [&](sycl::h_item<1> it) {
      const size_t x = it.get_local_id(0), i = x, count = it.get_local_range().size();
      const size_t own8 = 2 * size_t(i);
      unsigned v7 = unsigned(record4.pair.key);
      for (int k9 = 0; k9 < 8; ++k9) v7 = (unsigned(v7) * 3u + unsigned(b[k9]) * unsigned(b[k9 + x]));
      for (int k10 = 0; k10 < 8; ++k10) v7 = (unsigned(v7) * 3u + unsigned(p1.data[k10]) * unsigned(p1.data[k10 + i]));
      tile2[own8] = (unsigned(tile2[own8]) * 3u + v7);
    });
  }
  const unsigned c13 = helper12(g, p1.data, a, record5.pair.key, (checked(record4.list, (short)(unsigned(g.get_group_linear_id()) * -1 - u), 4) + unsigned(record5.list[(int(g.get_group_linear_id()) * 2 + 4) & 3])), n);
}
