// The same as handles.cl, as DPC++ spells it, and the builtins that only DPC++ uses.
#include <sycl/sycl.hpp>
using namespace sycl;

void submit(handler &h, image<2> &in, image<2> &out, sampler how, float *reals, int *wholes) {
  auto from = in.get_access<float4, access::mode::read>(h);
  auto to = out.get_access<float4, access::mode::write>(h);
  h.parallel_for<class images>(nd_range<1>(16, 16), [=](nd_item<1> item) {
    int x = item.get_global_id(0) % 4, y = item.get_global_id(0) / 4;
    float4 sum = from.read(int2(sycl::min(x + 1, 3), y)) + from.read(float2(x + 0.5f, y + 0.5f), how);
    to.write(int2(x, y), sum + float(from.get_range()[0]));
  });
  h.parallel_for<class builtins>(nd_range<1>(16, 16), [=](nd_item<1> item) {
    static constexpr int odd[4] = {1, 3, 5, 7};
    int i = item.get_local_id(0);
    float x = reals[i];
    half h = x;
    int4 rounded = float4(x / 4).convert<int, rounding_mode::rte>();
    wholes[i] = rounded[2] + odd[i % 4] + exclusive_scan_over_group(item.get_group(), i, plus<>()) + int(h * h);
    atomic_ref<float, memory_order::acq_rel, memory_scope::device>(reals[16]) += sycl::sqrt(x * x);
  });
}
