// The second load was made together with the first, which the store did not have to precede.
// Failed in gpu-entry on oclgrind-cl with 'lanes=2'

// Groups of 32, u = 0, n = 3
KERNEL void wait_store(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned u, int n) {
  out += g.get_group_linear_id() * 32;
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    const size_t i = it.get_local_id(0);
    out[i] = 7;
    const unsigned x = a[i];
    const unsigned y = out[i + u];
    out[i] = x + y;
  });
}
