// A group array that goes into registers is stored in parts, and not in their order.
// Failed in cpu-entry on native-sse

// Groups of 1x20, u = 0xffffffff, n = 18
KERNEL void parts_stored_out_of_order(sycl::group<2> g, unsigned *a, unsigned *b, float *typed, unsigned *out, unsigned *totals, const unsigned u, const int n) {
  const size_t start = g.get_group_linear_id() * 264;
  a += start, b += start + 1, typed += start, out += start;
  int s[40];
  float t[40];
  sycl::private_memory<unsigned, 2> own(g);
  g.parallel_for_work_item([&](sycl::h_item<2> it) { const int l = it.get_local_id(0) * 20 + it.get_local_id(1); own(it) = l; for (int i = l; i < 40; i += 20) { s[i] = a[i] & 127; t[i] = b[i] & 127; } });
  for (int h = 20; h; h /= 2) g.parallel_for_work_item([&](sycl::h_item<2> it) { const int l = it.get_local_id(0) * 20 + it.get_local_id(1); if (l < h) t[l] = unsigned(t[l] + t[l + h]) & 127; });
  g.parallel_for_work_item([&](sycl::h_item<2> it) { const int l = it.get_local_id(0) * 20 + it.get_local_id(1); for (int i = l; i < 40; i += 20) { out[i] = unsigned(s[i]) + 128 * unsigned(t[39 - i]) + 16384 * own(it); } });
}
