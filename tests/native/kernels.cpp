#include <sycl_lower.hpp>

extern "C" int printf(const char *, ...);
extern "C" [[noreturn]] void __assert_fail(const char *, const char *, unsigned, const char *) noexcept;
#define assert(condition) ((condition) ? void() : __assert_fail(#condition, "kernels.cpp", __LINE__, __func__))
using namespace sycl;

SYCL_LOWER_KERNEL void scale(group<1> g, const float4 *in, float4 *out) {
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = in[it.get_global_id(0)] * 2.0f; });
}

// Counts its runs. Every 16th group is slow.
SYCL_LOWER_KERNEL void visit(group<3> g, unsigned *visits, unsigned rounds) {
  unsigned state = g.get_group_linear_id();
  for (unsigned n = state % 16 ? 0 : rounds; n; --n) state = state * state | 1;
  visits[g.get_group_linear_id()] += rounds && g.get_group_linear_id() % 16 == 0 ? state & 1 : 1;
}

// Ends only if all groups run at once.
SYCL_LOWER_KERNEL void meet(group<1> g, int *arrived, int wanted) {
  atomic_ref<int, memory_order::relaxed, memory_scope::device> count(*arrived);
  count.fetch_add(1);
  while (count.load() < wanted) {}
}

SYCL_LOWER_KERNEL void large(group<1> g, int *out, int at) {
  int shared[4 << 20];
  private_memory<int[1 << 14]> own(g);
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    shared[at + (l << 14)] = g.get_group_id(0), own(it)[at] = l;
  });
  g.parallel_for_work_item([&](h_item<1> it) {
    out[it.get_global_id(0)] = 1000 * shared[at + ((it.get_local_id(0) ^ 1) << 14)] + own(it)[at];
  });
}

SYCL_LOWER_KERNEL void too_large(group<1> g, char *out, size_t at) {
  char shared[1ul << 44];
  g.parallel_for_work_item([&](h_item<1> it) { shared[at * it.get_local_id(0)] = 1; });
  *out = shared[at];
}

template <class T> SYCL_LOWER_KERNEL void divide(nd_item<1> it, const T *a, const T *b, T *quotient, T *rest) {
  size_t i = it.get_global_id(0);
  quotient[i] = a[i] / b[i], rest[i] = a[i] % b[i];
}
#define DIVIDE(T) template void divide(nd_item<1>, const T *, const T *, T *, T *);
DIVIDE(short) DIVIDE(int) DIVIDE(unsigned) DIVIDE(long)

SYCL_LOWER_KERNEL void say(nd_item<1> it, float x) { printf("%d: %.1f %s\n", int(it.get_global_id(0)), x, "é"); }

SYCL_LOWER_KERNEL void look_up(group<2> g, const long *places, const int *table, int *out) {
  int found[8];
  g.parallel_for_work_item([&](h_item<2> it) {
    long place = places[g.get_group_linear_id() * 8 + it.get_local_id(1)];
    assert(place < 4);
    found[it.get_local_id(1)] = table[place];
  });
  out[g.get_group_linear_id()] = found[7];
}

// The standard forbids it, but GPUs run it: the items that are left still meet at the barriers.
SYCL_LOWER_KERNEL void leave_early(nd_item<1> it, int *data, local_accessor<int, 1> tile, int count) {
  int l = it.get_local_id(0), sum = 0;
  if (l >= count) return;
  for (int round = 0; round < 3; ++round) {
    tile[l] = data[l] + round;
    it.barrier();
    sum += tile[(l + 1) % count];
    it.barrier();
  }
  data[l] = sum;
}

// Each phi of the loop takes the other's value, and a pointer to an item's array crosses the barrier.
SYCL_LOWER_KERNEL void swap_across_barriers(nd_item<2> it, int *data, int rounds) {
  size_t i = it.get_global_linear_id();
  int a = data[i], b = i, lists[2][4] = {}, *list = lists[a & 1];
  bool odd = a & 1;
  for (int round = 0; round < rounds; ++round) {
    list[round & 3] += a;
    it.barrier();
    int old = a;
    a = b, b = old, odd = !odd;
  }
  data[i] = 100 * a + b + lists[0][0] - lists[1][1] + 7 * odd;
}

SYCL_LOWER_KERNEL void maths(nd_item<1> it, const float *in, accessor<float, 2> out) {
  size_t i = it.get_global_id(0);
  float x = in[i];
  out[0][i] = exp(x), out[1][i] = exp2(x), out[2][i] = exp10(x), out[3][i] = rsqrt(x), out[4][i] = sin(x);
  out[5][i] = log(x), out[6][i] = x * x + 0.1f, out[7][i] = pow(x, 0.3f), out[8][i] = sin(double(x));
  out[9][i] = float(half(x) * half(x));
}

SYCL_LOWER_KERNEL void sample(nd_item<1> it, accessor<float4, 2, access_mode::read, target::image> image, sampler how,
                              const float2 *at, float4 *out) {
  out[it.get_global_id(0)] = image.read(at[it.get_global_id(0)], how);
}

SYCL_LOWER_KERNEL void any_positive(sycl::group<1> g, const int *in, int *out) {
  int found = -1;
  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    if (in[it.get_global_id(0)] > 0) found = 5;
  });
  out[g.get_group_id(0)] = found;
}
