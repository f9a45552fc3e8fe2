// A row's idle lane points at the row before, and must not put an old value back there.
// Failed in cpu-entry on oclgrind-cl

// Groups of 4x8, u = 0, n = 3
KERNEL void packed_rows(sycl::group<2> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  out += g.get_group_linear_id() * 32;
  unsigned tile[64] = {};
  g.parallel_for_work_item([&](sycl::h_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1);
    if (x >= 1) tile[y * 7 + x - 1] = y * 8 + x;
  });
  for (int e = 0; e < 28; ++e) out[e] = tile[e];
}
