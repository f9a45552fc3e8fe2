// OpenCL C 1.2 spells an atomic load as an update, so a barrier must part it even from a read.
// REQUIRES: clang, oclgrind
// RUN: cd %S/../../.. && %python -m tests.differential --file %s --modes any --back-ends oclgrind-cl

// Groups of 4, u = 0, n = 3
KERNEL void atomic_load_then_read(sycl::group<1> g, unsigned *, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  unsigned shared = n;
  g.parallel_for_work_item([&](sycl::h_item<1>) { atomic(shared).load(); });
  out[g.get_group_linear_id()] = shared;
}
