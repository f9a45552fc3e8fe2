// Kernels for the tests of the Python API.
#include <sycl_lower.hpp>
using namespace sycl;

SYCL_LOWER_KERNEL void saxpy(group<1> g, float a, const float *x, float *y) {
  g.parallel_for_work_item([&](h_item<1> it) { y[it.get_global_id(0)] += a * x[it.get_global_id(0)]; });
}

SYCL_LOWER_KERNEL void positions(group<3> g, accessor<int, 3> out) {
  g.parallel_for_work_item([&](h_item<3> it) {
    out[it.get_global_id(0)][it.get_global_id(1)][it.get_global_id(2)] =
        100 * it.get_local_id(0) + 10 * it.get_local_id(1) + it.get_local_id(2);
  });
}

enum class colour : uint8_t { red, green };
SYCL_LOWER_KERNEL void numbers(int64_t *out, bool flag, int8_t tiny, uint32_t word, int64_t wide, colour c, int3 v) {
  out[0] = flag, out[1] = tiny, out[2] = word, out[3] = wide, out[4] = int(c), out[5] = v.x() - v.y() * v.z();
}

SYCL_LOWER_KERNEL void write_then_read(int *first, const int *second, int *out) {
  first[0] = 41;
  *out = second[0] + 1;
}

struct origin {
  short shift;
  const int *data;
};
struct limits {
  int low, high;
};
struct job : origin {
  limits clamp;
  char weights[2][2];
  accessor<int> out;
};
extern "C" SYCL_LOWER_KERNEL void nested(nd_item<1> it, job j) {
  size_t i = it.get_global_id(0);
  j.out[i] = clamp(j.data[i] + j.shift, j.clamp.low, j.clamp.high) * j.weights[i / 2][i % 2];
}

struct particle {
  float mass;
  int count;
};
SYCL_LOWER_KERNEL void weigh(nd_item<1> it, const particle *in, float4 *out) {
  size_t i = it.get_global_id(0);
  out[i] = float4(float2(1, 2), 3, 4) * (in[i].mass * in[i].count);
}

SYCL_LOWER_KERNEL void mirror(nd_item<2> it, accessor<int, 2> data, local_accessor<int, 2> tile) {
  tile[it.get_local_id()] = data[it.get_global_id()];
  group_barrier(it.get_group());
  data[it.get_global_id()] = tile[it.get_local_id(0)][tile.get_range()[1] - 1 - it.get_local_id(1)];
}

namespace maths {
template <class T> SYCL_LOWER_KERNEL void twice(nd_item<1> it, T *data) { data[it.get_global_id(0)] *= 2; }
template void twice(nd_item<1>, int *);
template void twice(nd_item<1>, float *);
} // namespace maths

void never_called(int *out, limits range, int step) {
  lower::kernel<class count_up>([=](group<1> g) {
    g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = range.low + step * it.get_global_id(0); });
  });
}

SYCL_LOWER_KERNEL void talk(group<1> g, stream out) {
  out << "a group of " << g.get_local_range() << endl;
  g.parallel_for_work_item([&](h_item<1> it) { out << "item " << it.get_local_id(0) << ": " << -1.25f << endl; });
  out << hex << showbase << -1 << dec << setw(4) << 7 << ' ' << fixed << setprecision(2) << float2(1, 2) << " é";
}

SYCL_LOWER_KERNEL void talk_in_hex(group<1> g, stream out) {
  out << hex << fixed << setprecision(1);
  g.parallel_for_work_item([&](h_item<1> it) { out << 250 + it.get_local_id(0) << ' ' << 0.5f << endl; });
}

// Each item adds to its own copy, and __finalize adds that to the total.
class tally {
  SYCL_LOWER_SPECIAL_CLASS;
  int *total;
  mutable int own;
  void __init(int *target, int start) { total = target, own = start; }
  void __finalize() { atomic_ref<int, memory_order::relaxed, memory_scope::device>(*total) += own; }

public:
  void add(int amount) const { own += amount; }
};
SYCL_LOWER_KERNEL void count(nd_item<1> it, tally sum) { sum.add(it.get_global_id(0)); }

SYCL_LOWER_KERNEL void atomics(nd_item<1> it, int *whole, float *real) {
  int i = it.get_global_id(0);
  using counter = atomic_ref<int, memory_order::relaxed, memory_scope::device>;
  using total = atomic_ref<float, memory_order::relaxed, memory_scope::device>;
  counter(whole[0]).fetch_min(-i), counter(whole[1]).fetch_or(1 << i, memory_order::acq_rel), --counter(whole[2]);
  total(real[0]).fetch_add(i), total(real[1]).fetch_max(i);
}

SYCL_LOWER_KERNEL void functions(nd_item<1> it, const float *in, float4 *out) {
  float x = in[it.get_global_id(0)];
  float4 v(sqrt(x), pow(x, 1.5f), cross(float3(x, 0, 0), float3(0, 2, 0)).z(), popcount(int(x)));
  out[it.get_global_id(0)] = clamp(log(v + 1), 0.0f, 3.0f) + length(float2(3, 4));
}
