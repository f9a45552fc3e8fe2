// A tree of an odd size sums numbers that fit a byte.
// Failed in cpu-entry on native-avx512 with 'lanes=16 unroll=1'

// Groups of 44, u = 0x7d, n = 15, b = a
KERNEL void odd_tree_of_small_numbers(sycl::group<1> g, unsigned *a, unsigned *b, signed char *typed, unsigned *out, unsigned *totals, const unsigned u, const int n) {
  const size_t start = g.get_group_linear_id() * 264;
  a += start, b += start + 0, typed += start, out += start;
  size_t s[44];
  unsigned t[44];
  sycl::private_memory<unsigned, 1> own(g);
  g.parallel_for_work_item([&](sycl::h_item<1> it) { const int l = it.get_local_id(0); own(it) = l; for (int i = l; i < 44; i += 44) { s[i] = a[i] & 127; t[i] = b[i] & 127; } });
  for (int h = 22; h; h /= 2) g.parallel_for_work_item([&](sycl::h_item<1> it) { const int l = it.get_local_id(0); if (l < h) t[l] = unsigned(t[l] + t[l + h]) & 127; });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { const unsigned l = it.get_local_id(0); for (int i = l; i < 44; i += 44) { out[i] = unsigned(s[i]) + 128 * unsigned(t[(i + 2) % 44]) + 16384 * own(it); } });
}
