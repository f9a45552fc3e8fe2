// Intel's CPU runtime would miss uses of `tile`, which one phi names twice. PoCL would abort on the switch.
// Failed in any on intel-spirv pocl-spirv

// Groups of 64, u = 9, n = 3
KERNEL void tile_chosen_twice(sycl::group<1> g, unsigned *a, unsigned *b, float *typed, unsigned *out, unsigned *, unsigned u, int n) {
  const size_t start = g.get_group_linear_id() * 64;
  a += start, b += start, out += start;
  unsigned tile[128], *half = tile;
  g.parallel_for_work_item(sycl::range<1>(128), [&](sycl::h_item<1> it) { tile[it.get_local_id(0)] = it.get_local_id(0); });
  switch (n) {
    case 0:
      half = tile + 64;
      g.parallel_for_work_item([&](sycl::h_item<1> it) { a[it.get_local_id(0)] += 1; });
      break;
    case 2:
      g.parallel_for_work_item([&](sycl::h_item<1> it) { b[it.get_local_id(0)] = 7; });
      break;
    case 3:
      g.parallel_for_work_item([&](sycl::h_item<1> it) { b[it.get_local_id(0)] = tile[63 - it.get_local_id(0)]; });
      g.parallel_for_work_item([&](sycl::h_item<1> it) { a[it.get_local_id(0)] = b[63 - it.get_local_id(0)]; });
  }
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_local_id(0)] = half[it.get_local_id(0) ^ 1] + tile[0]; });
}
