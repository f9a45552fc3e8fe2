// Only the leader computes an address, and uses it after a loop, with no barrier between.
// Failed in any on pocl-cl pocl-spirv

// Groups of 4x16, u = 0xfffffffc, n = -1
KERNEL void leader_value_past_a_loop(sycl::group<2> g, unsigned *a, unsigned *b, double *typed, unsigned *out, unsigned *totals, const unsigned u, const int n) {
  const size_t start = g.get_group_linear_id() * 520;
  a += start, b += start + 0, typed += start, out += start;
  Record record2 = make_record(1u), record3 = record2;
  const unsigned c4 = atomic(a[0]).fetch_add(1u);
  {
    g.parallel_for_work_item(sycl::range<2>(4, 1u % 34u), [&](sycl::h_item<2> it) {
      const int y = it.get_local_id(0), x = it.get_local_id(1), i = (y) * int(it.get_local_range(1)) + x, count = it.get_local_range().size();
    });
  }
  for (int e = 0; e < 4; ++e) out[0] = out[0] * 31u + unsigned(record2.list[e]);
}
