// Dropping an unused branch leaves an unreachable block that leads into the region.
// Failed in any on oclgrind-cl

// Groups of 8, u = 0, n = 3
KERNEL void dead_branch_in_region(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  out += g.get_group_linear_id() * 32;
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    int i = it.get_local_id(0), unused = i ? n % i : n;
    out[i] = 1;
  });
}
