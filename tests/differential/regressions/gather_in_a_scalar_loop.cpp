// Intel's CPU runtime vectorised the scalar loop for AVX2, and then read two indices of a gather as one.
// Failed in cpu-entry on intel-spirv intel-cl with 'lanes=1'

// Groups of 256, u = 9, n = 3
KERNEL void halves(sycl::group<1> g, unsigned *a, unsigned *, short *typed, unsigned *out, unsigned *, unsigned, int) {
  a += g.get_group_linear_id() * 1032, out += g.get_group_linear_id() * 1032;
  int keys[256];
  sycl::private_memory<int> below(g);
  g.parallel_for_work_item([&](sycl::h_item<1> it) { keys[it.get_local_id(0)] = a[it.get_local_id(0)]; });
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    int l = it.get_local_id(0), other = (l ^ 2) & -2, key = keys[l];
    auto precedes = [&](int at) { return l & 2 ? keys[other + at] <= key : keys[other + at] < key; };
    int first = precedes(0);
    below(it) = (l & ~2) + first + precedes(first);
  });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { keys[it.get_local_id(0)] = below(it); });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_local_id(0)] = keys[255 - it.get_local_id(0)]; });
}
