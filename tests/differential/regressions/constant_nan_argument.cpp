// The argument of tanh turns out to be a constant NaN.
// Failed in cpu-entry on pocl-cl pocl-spirv

// Groups of 3, u = 0x80000005, n = 7, b = a
KERNEL void constant_nan_argument(sycl::group<1> g, unsigned *a, unsigned *b, signed char *typed, unsigned *out, unsigned *totals, const unsigned u, const int n) {
  const size_t start = g.get_group_linear_id() * 40;
  a += start, b += start + 0, typed += start, out += start;
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    const int x = it.get_local_id(0), i = x, count = it.get_local_range().size();
    const int own10 = (i + 1u % 7u) % count;
    unsigned v9 = roughly(sycl::tanh(argument<float>(unsigned(x))));
    a[own10] = v9;
  });
}
