// A load before a strided loop must not see its stores.
// Failed in cpu-entry on oclgrind-cl

// Groups of 1, u = 0, n = 3
KERNEL void load_before_rounds(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  out += g.get_group_linear_id() * 32;
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    const unsigned first = out[0];
    for (size_t j = it.get_local_id(0); j < 8; j += g.get_local_range(0)) out[j] -= first;
  });
}
