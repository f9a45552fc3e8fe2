// Library code runs once in group code, on variables that the items share.
#include "launch.hpp"
#include <complex>
#include <numeric>
using namespace check;

SYCL_EXTERNAL int twice_and_count(int x, int &calls) { return add(calls, 1), 2 * x; }
SYCL_EXTERNAL int local_id_of(item it) { return it.get_local_id(0); }

struct scaler {
  sycl::accessor<int, 3> cube;
  mutable int calls;
  void operator()(sycl::group<3> g) const {
    calls += 2;
    g.parallel_for_work_item(sycl::range<3>(1, 1, 1), [this](sycl::h_item<3>) { calls *= 5; });
    g.parallel_for_work_item(*this);
  }
  void operator()(sycl::h_item<3> it) const { cube[it.get_global_id()] = calls + it.get_local().get_linear_id(); }
};

int main() {
  env e;
  int *out = e.output(N), *calls = e.zeros(1);
  launch(e, [=](group g) {
    std::array<int, L> tile;
    int copy[L], exponent;
    std::iota(tile.begin(), tile.end(), int(g.get_group_id(0)));
    g.parallel_for_work_item([&](item it) { tile[local_id_of(it)] *= 2; });
    std::reverse(tile.begin(), tile.end());
    std::memcpy(copy, tile.data(), sizeof copy);
    int top = twice_and_count(*std::max_element(copy, copy + L), *calls);
    float fraction = sycl::frexp(float(copy[L - 1] + 8), sycl::address_space_cast<sycl::access::address_space::generic_space, sycl::access::decorated::no>(&exponent));
    std::complex<float> z = std::complex<float>(0, fraction) * std::complex<float>(0, -16);
    sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::device);
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = copy[local_id_of(it)] + 100 * top + exponent + int(z.real()); });
  });
  grid("library", out, G, L, [](int g, int i) { return 2 * (g + L - 1 - i) + 400 * (g + L - 1) + 12 + 2 * g; });
  equal("calls", 0, *calls, G);

  sycl::buffer<int, 3> cube(sycl::range<3>(4, 3, 4));
  e.q.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(sycl::range<3>(2, 1, 2), sycl::range<3>(2, 3, 2), scaler{{cube, h}, 1});
  });
  sycl::host_accessor result(cube);
  for (int k = 0; k < 48; ++k) equal("mutable", k, result[k / 12][k / 4 % 3][k % 4], 15 + k / 12 % 2 * 6 + k / 4 % 3 * 2 + k % 2);

  launch(e, [=](group g) {
    int hits = 0, unseen = 1;
    using counter = sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::work_group, sycl::access::address_space::local_space>;
    counter(hits).store(3);
    g.parallel_for_work_item([&](item) { counter(hits)++; });
    int expected = L + 3;
    bool swapped = counter(hits).compare_exchange_strong(expected, 50);
    bool is_local = sycl::address_space_cast<sycl::access::address_space::local_space, sycl::access::decorated::no>(&unseen).get();
    g.parallel_for_work_item([&](item it) { out[it.get_global_id(0)] = hits + swapped + 2 * is_local; });
  });
  grid("atomic", out, G, L, [](int, int) { return 53; });
  return pass();
}
