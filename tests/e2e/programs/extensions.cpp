// What DPC++'s own passes provide must work as before, in nd_range kernels and, with -DHIERARCHICAL, in hierarchical ones.
#include "check.hpp"
#include <cassert>
#include <sycl/ext/intel/esimd.hpp>

namespace oneapi = sycl::ext::oneapi;
constexpr int G = 3, L = 8, N = G * L;
constexpr sycl::specialization_id<int> factor(1);
oneapi::experimental::device_global<int> offset;

// Only compiled: a CPU device cannot run ESIMD.
void explicit_simd(sycl::queue &q, int *out) {
  q.parallel_for<class simd_kernel>(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) SYCL_ESIMD_KERNEL {
    sycl::ext::intel::esimd::simd<int, 16> ramp(0, 1);
    ramp.copy_to(out);
  });
}

int main() {
  check::env e;
  int *out = e.output(N), *sum = e.zeros(1), hundred = 100;
  e.q.copy(&hundred, offset).wait();

  e.q.submit([&](sycl::handler &h) {
    h.set_specialization_constant<factor>(7);
    sycl::stream log(256, 64, h);
    h.parallel_for<class flat>(sycl::nd_range<1>(N, L), [=](sycl::nd_item<1> it, sycl::kernel_handler constants) {
      auto &tile = *oneapi::group_local_memory<int[L]>(it.get_group());
      int i = it.get_local_id(0);
      assert(i < L);
      tile[i] = it.get_global_id(0) * constants.get_specialization_constant<factor>() + offset;
      sycl::group_barrier(it.get_group());
      out[it.get_global_id(0)] = tile[L - 1 - i];
      if (it.get_global_id(0) == 0) log << "flat" << sycl::endl;
    });
  }).wait();
  check::grid("flat", out, G, L, [](int g, int i) { return 7 * (g * L + L - 1 - i) + 100; });

  e.q.parallel_for(sycl::range<1>(N), sycl::reduction(sum, std::plus<>()), [=](sycl::id<1> i, auto &s) { s += i[0]; }).wait();
  check::equal("sum", 0, *sum, N * (N - 1) / 2);

  // The optimiser removes this double, so the kernel does not need fp64. Most of the accessor's arguments are dead.
  sycl::buffer<float> halves(N);
  e.q.submit([&](sycl::handler &h) {
    sycl::accessor a(halves, h, sycl::write_only);
    h.parallel_for<class halve>(sycl::nd_range<1>(N, L), [=](sycl::nd_item<1> it) {
      a[it.get_global_id()] = float(it.get_local_id(0)) * 0.5;
    });
  });
  check::equal("halves", 3, sycl::host_accessor(halves)[3], 1.5);

#ifdef HIERARCHICAL
  e.q.submit([&](sycl::handler &h) {
    h.set_specialization_constant<factor>(5);
    sycl::stream log(256, 64, h);
    h.parallel_for_work_group<class nested>(sycl::range<1>(G), sycl::range<1>(L), [=](sycl::group<1> g, sycl::kernel_handler constants) {
      int tile[L], scale = constants.get_specialization_constant<factor>();
      assert(scale == 5);
      if (g.get_group_id(0) == 0) log << "nested" << sycl::endl;
      g.parallel_for_work_item([&](sycl::h_item<1> it) { tile[it.get_local_id(0)] = it.get_global_id(0) * scale + offset; });
      g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] = tile[L - 1 - it.get_local_id(0)]; });
    });
  }).wait();
  check::grid("nested", out, G, L, [](int g, int i) { return 5 * (g * L + L - 1 - i) + 100; });

  e.q.submit([&](sycl::handler &h) {
    h.parallel_for_work_group<class local_memory>(sycl::range<1>(G), sycl::range<1>(L), [=](sycl::group<1> g) {
      auto &tile = *oneapi::group_local_memory<int[L]>(g, 1, 2, 3);
      g.parallel_for_work_item([&](sycl::h_item<1> it) { tile[it.get_local_id(0)] += g.get_group_id(0); });
      g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] = tile[L - 1 - it.get_local_id(0)]; });
    });
  }).wait();
  check::grid("local_memory", out, G, L, [](int g, int i) { return g + (i < L - 3 ? 0 : L - i); });

  auto needs_half = [=](sycl::handler &h) {
    h.parallel_for_work_group<class with_half>(sycl::range<1>(G), sycl::range<1>(L), [=](sycl::group<1> g) {
      g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] = sycl::half(out[it.get_global_id(0)]) / 2; });
    });
  };
  if (e.q.get_device().has(sycl::aspect::fp16)) e.q.submit(needs_half).wait();
#endif
  return check::pass();
}
