// An item's own array carries values through a loop that looks like one over a logical range.
// Failed in cpu-entry on oclgrind-cl

// Groups of 8, u = 0, n = 3
KERNEL void array_between_rounds(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  out += g.get_group_linear_id() * 32;
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    unsigned last[4];
    for (size_t j = it.get_local_id(0); j < 32; j += g.get_local_range(0)) {
      last[j / 8] = a[j];
      out[j] = j < 8 ? 0 : last[j / 8 - 1];
    }
  });
}
