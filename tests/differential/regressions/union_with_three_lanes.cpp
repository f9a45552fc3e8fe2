// A union keeps data in the fourth lane of a vector of three.
// Failed in cpu-entry gpu-entry on oclgrind-cl

// Groups of 128, u = 0, n = 3
KERNEL void union_with_three_lanes(sycl::group<1> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int n) {
  union Point {
    float __attribute__((ext_vector_type(3))) xyz;
    unsigned words[4];
  };
  sycl::private_memory<Point, 1> point(g);
  g.parallel_for_work_item([&](sycl::h_item<1> it) { point(it).words[3] = a[it.get_global_id(0)]; });
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] = point(it).words[3]; });
}
