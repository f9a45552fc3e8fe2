// Intel's CPU runtime reads the wrong one of two private arrays when the items choose differently.
// Failed in any on intel-spirv

// Groups of 32, u = 1, n = 3
KERNEL void items_choose_a_variable(sycl::group<1> g, unsigned *, unsigned *, float *typed, unsigned *out, unsigned *, unsigned u, int) {
  out += g.get_group_linear_id() * 32;
  Record first = make_record(1), second = first;
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    unsigned i = it.get_local_id(0);
    out[i] = checked(i < 1 ? first.list : second.list, int(i) * 2 + 1, 4);
  });
}
