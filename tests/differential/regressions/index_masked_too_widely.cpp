// A cut to 32 bits does not keep an index in bounds, and Intel's CPU runtime loads at it before the test.
// Failed in any on intel-cl

// Groups of 8, u = 0x7d, n = 13
KERNEL void masked_too_widely(sycl::group<1> g, unsigned *a, unsigned *b, size_t *typed, unsigned *out, unsigned *totals, const unsigned u, const int n) {
  const size_t start = g.get_group_linear_id() * 72;
  a += start, b += start + 5, typed += start, out += start;
  Record record2 = make_record(1u), record3 = record2;
  record3.pair.key = unsigned(b[(size_t)(size_t(g.get_group_linear_id()) + n) & 63]);
  out[unsigned(record2.list[sycl::min(sycl::max((int(g.get_group_id(0)) * -2 - int(checked(record3.list, (size_t)(unsigned(g.get_group_linear_id()) - 7), 4) % 16u)), 0), 3)]) & 63] = 1u;
  sycl::private_memory<unsigned, 1> mine5(g);
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    const int x = it.get_local_id(0), i = x, count = it.get_local_range().size();
    mine5(it) = unsigned(record2.list[unsigned(record3.pair.key) & 3]);
  });
}
