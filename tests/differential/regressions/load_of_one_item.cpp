// Only one item may read `first` and `sum`, though LLVM would let all do so and drop the value.
// Failed in any gpu-entry on oclgrind-cl

// Groups of 128, u = 3, n = 16
KERNEL void load_of_one_item(sycl::group<1> g, unsigned *, unsigned *b, float *typed, unsigned *out, unsigned *, unsigned u, int n) {
  b += g.get_group_linear_id() * 128, out += g.get_group_linear_id();
  unsigned sum = 0, tile[128];
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    tile[it.get_local_id(0)] = u + it.get_local_id(0);
    for (int k = 0; k < n; ++k)
      if (it.get_local_id(0) == u) sum = sum * 3 + k;
  });
  unsigned first = 1 - tile[0];
  g.parallel_for_work_item([&](sycl::h_item<1> it) { b[it.get_local_id(0)] = u; });
  out[0] = first + sum;
}
