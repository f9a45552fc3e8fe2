#include <sycl_lower.hpp>

#include <cassert>

using namespace sycl;

SYCL_LOWER_KERNEL void saxpy(nd_item<1> it, const float *x, float *y, float a) {
  y[it.get_global_id(0)] += a * x[it.get_global_id(0)];
}

SYCL_LOWER_KERNEL void copy(nd_item<2> it, accessor<const float, 2> in, accessor<float, 2> out) {
  out[it.get_global_id()] = in[it.get_global_id()];
}

SYCL_LOWER_KERNEL void numbers(nd_item<1>, double *out, bool a, signed char b, unsigned short c, int d, long e, half f,
                               float g, double h, float3 i) {
  double all[] = {double(a), double(b), double(c), double(d), double(e), double(float(f)), g, h, i.x(), i.y(), i.z()};
  for (int n = 0; n < 11; n++) out[n] = all[n];
}

SYCL_LOWER_KERNEL void where(nd_item<3> it, int *out) {
  int *own = out + 3 * it.get_global_linear_id();
  for (int d = 0; d < 3; d++) own[d] = it.get_global_id(d) + 3 * it.get_group(d) + 7 * it.get_group_range(d);
}

// Reverses `tile`, whose vectors follow an odd number of bytes and a variable of the kernel's own.
SYCL_LOWER_KERNEL void reverse(group<1> g, local_accessor<char> signs, local_accessor<float4> tile, float4 *data) {
  int visits = 0;
  size_t last = tile.size() - 1;
  g.parallel_for_work_item(range<1>(tile.size()), [&](h_item<1> it) {
    size_t i = it.get_local_id(0);
    tile[i] = data[i];
    if (i < signs.size()) signs[i] = -1;
    atomic_ref<int, memory_order::relaxed, memory_scope::work_group>(visits)++;
  });
  g.parallel_for_work_item(range<1>(visits), [&](h_item<1> it) {
    size_t i = it.get_local_id(0);
    data[i] = tile[last - i] * float(signs[i % signs.size()]);
  });
}

// Its variables are beyond the 48 KiB that CUDA allows outside dynamic shared memory.
SYCL_LOWER_KERNEL void rotate(group<1> g, local_accessor<float> last, float *data) {
  float first[10000], second[10000];
  g.parallel_for_work_item(range<1>(10000), [&](h_item<1> it) {
    size_t i = it.get_local_id(0);
    first[i] = data[i], second[i] = data[10000 + i], last[i] = data[20000 + i];
  });
  g.parallel_for_work_item(range<1>(10000), [&](h_item<1> it) {
    size_t i = 9999 - it.get_local_id(0);
    data[i] = second[i], data[10000 + i] = last[i], data[20000 + i] = first[i];
  });
}

SYCL_LOWER_KERNEL void positive(group<1> g, const float *x) {
  g.parallel_for_work_item([&](h_item<1> it) { assert(x[it.get_global_id(0)] > 0); });
}

SYCL_LOWER_KERNEL void scatter(nd_item<1>, const long *index, float *out) { out[index[0]] = 1; }
