// The bound of a strided loop has wrapped round, but a test keeps the loop from running.
// Failed in cpu-entry on oclgrind-cl

// Groups of 8, u = 0, n = 3
KERNEL void vast_bound_behind_a_guard(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  const size_t left = size_t(n) - 100;
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    if (a[0] > 1000)
      for (size_t j = it.get_local_id(0); j < left; j += g.get_local_range(0)) out[j] = 1;
  });
}
