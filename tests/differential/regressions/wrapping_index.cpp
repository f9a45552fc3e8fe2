// PoCL's vectoriser loads from a multiple of the id as if the mask did not wrap it round.
// Failed in any on pocl-spirv pocl-cl

// Groups of 128, u = 0, n = 3
KERNEL void wrapping_index(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *totals, unsigned, int) {
  unsigned tile[512];
  g.parallel_for_work_item(sycl::range<1>(512), [&](sycl::h_item<1> it) { tile[it.get_local_id(0)] = it.get_local_id(0); });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] = tile[it.get_local_id(0) * 3 & 255]; });
}
