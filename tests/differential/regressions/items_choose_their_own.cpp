// Intel's CPU runtime would lose the writes through each of these choices.
// Failed in any on intel-spirv dpcpp

// Groups of 64, u = 9, n = 3
KERNEL void items_choose_their_own(sycl::group<1> g, unsigned *a, unsigned *b, float *typed, unsigned *out, unsigned *, unsigned u, int n) {
  const size_t start = g.get_group_linear_id() * 64;
  a += start, b += start, out += start;
  sycl::private_memory<unsigned, 1> first(g), second(g), third(g);
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    const size_t i = it.get_local_id(0);
    first(it) = 3, second(it) = 5, third(it) = 7;
    (i & 4 ? first(it) : second(it)) += i;
    (i & 2 ? third(it) : b[i]) += i;
    a[i] += 1;
  });
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    const size_t i = it.get_local_id(0);
    unsigned left[16], right[16];
    for (int e = 0; e < 16; ++e) left[e] = e, right[e] = n;
    for (int k = 0; k < n; ++k) (i & 4 ? left : right)[k] += i;
    (i & 8 ? first(it) : second(it)) += a[5];
    out[i] = (((first(it) * 31 + second(it)) * 31 + third(it)) * 31 + left[n - 1]) * 31 + right[n - 2];
  });
}
