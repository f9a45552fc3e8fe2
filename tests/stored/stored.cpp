// The stored IR was made from this file, with the header of that release.
#include <sycl_lower.hpp>
using namespace sycl;

// Rotates each row by one, and takes away what stood there.
SYCL_LOWER_KERNEL void differences(group<2> g, accessor<int, 2> data, local_accessor<int, 2> tile) {
  private_memory<int, 2> own(g);
  g.parallel_for_work_item([&](h_item<2> it) { tile[it.get_local_id()] = own(it) = data[it.get_global_id()]; });
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t next = (it.get_local_id(1) + 1) % g.get_local_range(1);
    data[it.get_global_id()] = tile[it.get_local_id(0)][next] - own(it);
  });
}

struct limits {
  short low;
  float high;
};
struct sample {
  char count;
  float weight;
};
SYCL_LOWER_KERNEL void totals(group<1> g, const sample *in, float *out, limits bounds) {
  float part[32];
  g.parallel_for_work_item([&](h_item<1> it) {
    const sample &own = in[it.get_global_id(0)];
    part[it.get_local_id(0)] = clamp(own.count * own.weight, float(bounds.low), bounds.high);
  });
  for (size_t half = g.get_local_range(0) / 2; half; half /= 2)
    g.parallel_for_work_item(range<1>(half), [&](h_item<1> it) { part[it.get_local_id(0)] += part[it.get_local_id(0) + half]; });
  out[g.get_group_id(0)] = part[0];
}

SYCL_LOWER_KERNEL void greet(group<1> g, stream out) { out << "group of " << g.get_local_range(0) << endl; }

using picture = accessor<float4, 2, access_mode::read, target::image>;
SYCL_LOWER_KERNEL void shift(group<2> g, picture in, sampler border, accessor<float, 2> out) {
  g.parallel_for_work_item([&](h_item<2> it) {
    out[it.get_global_id()] = in.read(int2(it.get_global_id(1) + 1, it.get_global_id(0)), border).y();
  });
}

void declare(int *total, int step) {
  lower::kernel<class count>([=](nd_item<1> it) {
    atomic_ref<int, memory_order::relaxed, memory_scope::device>(*total) += step * int(it.get_global_id(0));
  });
}
