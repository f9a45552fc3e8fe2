// Intel's CPU runtime takes the index for `id + 1`.
// Failed in any on intel-spirv dpcpp

// Groups of 64, u = 0, n = 3
KERNEL void divided_id(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    const int row = it.get_local_id(0) / 8 + 1;
    out[it.get_global_id(0)] = a[row];
  });
}
