// While the last loop was unrolled, LLVM copied the barrier into both arms of the repeated test.
// Failed in gpu-entry on oclgrind-cl with 'lanes=2'

// Groups of 32, u = 0, n = 3
KERNEL void arms(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  out += g.get_group_linear_id() * 32;
  unsigned t[32];
  sycl::private_memory<bool> is_low(g);
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    size_t i = it.get_local_id(0);
    if ((is_low(it) = i < 16)) t[i] = a[i];
  });
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    if (size_t i = it.get_local_id(0); !is_low(it)) out[i] = t[i - 16];
  });
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    unsigned sum = 0;
    for (int k = 0; k < n; ++k) sum += a[it.get_local_id(0) + k];
    out[it.get_local_id(0)] += sum;
  });
}
