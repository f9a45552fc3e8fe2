// A private array is read at the last index of a loop that has no rounds.
// Failed in any on intel-cl intel-spirv

// Groups of 16, u = 0, n = 16
KERNEL void last_index_of_no_rounds(sycl::group<1> g, unsigned *a, unsigned *, double *typed, unsigned *, unsigned *, unsigned, int n) {
  signed char table[128];
  for (int e = 0; e < 128; ++e) table[e] = 5 * e + 1;
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    const int i = it.get_local_id(0);
    unsigned last = 1;
    if ((unsigned short)i <= 1)
      for (int k = 0; k < (n & 7); ++k) last = unsigned(table[k]) * unsigned(table[k + i]);
    a[it.get_global_id(0)] += last;
  });
}
