// A barrier of local memory was dropped for one before it, which ordered only global memory.
// Failed in gpu-entry on oclgrind-cl with 'lanes=2'

// Groups of 32, u = 2, n = 9
KERNEL void fences(sycl::group<1> g, unsigned *a, unsigned *b, short *typed, unsigned *out, unsigned *, unsigned, int) {
  a += g.get_group_linear_id() * 136, b += g.get_group_linear_id() * 136, out += g.get_group_linear_id() * 136;
  unsigned t[32];
  sycl::private_memory<unsigned> own(g);
  g.parallel_for_work_item([&](sycl::h_item<1> it) { t[it.get_local_id(0)] = own(it) = a[it.get_local_id(0)]; });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { b[31 - it.get_local_id(0)] = t[own(it) % 32]; });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { own(it) += b[it.get_local_id(0)]; });
  for (size_t half = 16; half; half /= 2)
    g.parallel_for_work_item([&](sycl::h_item<1> it) {
      if (size_t l = it.get_local_id(0); l < half) t[l] += t[l + half];
    });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_local_id(0)] = t[0] + own(it); });
}
