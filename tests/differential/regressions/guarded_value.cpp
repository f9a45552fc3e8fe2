// Intel's CPU runtime loses the leader's value at the barrier that parts its loads from its store.
// Failed in any on intel-spirv intel-cl dpcpp

// Groups of 8x16, u = 0, n = 1
KERNEL void guarded_value(sycl::group<2> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  a += g.get_group_linear_id() * 128, out += g.get_group_linear_id() * 128;
  const unsigned first = a[0];
  a[1] = a[1] * 3 + encoding(any_value<float>(a[2] & 1) == any_value<float>(1)
                             ? any_value<float>(n) : float(-any_value<float>(out[0])));
  g.parallel_for_work_item([&](sycl::h_item<2> it) { out[it.get_local().get_linear_id()] = first; });
}
