// Intel's CPU runtime overlooks a store to a local variable through an address that has been a number.
// Failed in cpu-entry on intel-spirv intel-cl

// Groups of 1, u = 0, n = 3
KERNEL void local_or_global(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int) {
  a += g.get_group_linear_id() * 40, out += g.get_group_linear_id() * 40;
  unsigned list[4] = {};
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[8] = 5; });
  *(a[2] & 1 ? &list[a[3] & 3] : &a[1]) = 1;
  for (int e = 0; e < 4; ++e) out[0] = out[0] * 31u + list[e];
}
