// What the generated programs share.
#pragma once
#ifdef AS_PROGRAM
#include <cstdio>
#include <sycl/sycl.hpp>
#define KERNEL static
using Local = unsigned *;
#else
#include <sycl_lower.hpp>
#define KERNEL SYCL_LOWER_KERNEL
using Local = sycl::local_accessor<unsigned>;
#endif
using Half = sycl::half;

struct Pair { unsigned key; short weight; };
struct Record { Pair pair; unsigned list[4]; };
struct Span { int tag; unsigned *data; };

struct Finally {
  unsigned &target, value;
  ~Finally() { target = target * 5u + value; }
};

template <class T, int N> struct Mixed {
  unsigned shared = 11;
  sycl::private_memory<T, N> own;
  Mixed(const sycl::group<N> &g) : own(g) {}
};

inline Record make_record(unsigned x) { return {{x, short(x >> 1)}, {x + 1, 2, x * 3, 4}}; }
inline Record turned(Record r) { return {{r.list[3], r.pair.weight}, {r.pair.key, r.list[0], r.list[1], r.list[2]}}; }

template <class T> void exchange(T &x, T &y) {
  T old = x;
  x = y, y = old;
}

// The two may be one.
template <class T> void mix(T &x, T &y, unsigned value) {
  x = T((unsigned(x) + value) & 1023u);
  if (value & 1) y = T((unsigned(y) ^ unsigned(x) >> 1) & 1023u);
}

template <class T, class Index> unsigned checked(const T *data, Index index, int length) {
  return index >= 0 && index < length ? unsigned(data[index]) : 7u;
}

template <sycl::memory_order Order = sycl::memory_order::relaxed, class T> auto atomic(T &object) {
  return sycl::atomic_ref<T, Order, sycl::memory_scope::device>(object);
}

// An nd_item under the names of h_item, and the code between two barriers.
template <int N> struct Item : sycl::nd_item<N> {
  size_t get_physical_local_id(int dimension) const { return this->get_local_id(dimension); }
};
template <int N, class Body> void phase(sycl::nd_item<N> item, Body body) {
  item.barrier(), body(Item<N>{item}), item.barrier();
}

template <class T> T special(unsigned k) {
  constexpr float infinity = __builtin_inff();
  const float values[] = {infinity, -infinity, __builtin_nanf(""), -0.0f, 1e7f, 1e-40f, 3e38f, 6e-8f};
  return T(values[k % 8]);
}
template <class T> T any_value(unsigned k) { return k % 5 == 2 ? special<T>(k / 5) : T(T(int(k % 4096) - 99) * T(0.3f)); }
template <class T> T times(T x, T y) { return x * y; } // which no sum is contracted with

template <class T> unsigned encoding(T x) {
  unsigned long bits = 0;
  __builtin_memcpy(&bits, &x, sizeof x);
  return x != x ? 77u : unsigned(bits ^ bits >> 32);
}

// A maths function may be a few units off. No result for these arguments is that close to a step of `roughly`.
template <class T> T argument(unsigned k) { return k % 16 < 5 ? special<T>(k % 16) : T(k % 16) * T(0.375) - T(3.0625); }
template <class T> unsigned roughly(T y) { return y != y ? 7u : y > 40 ? 8u : y < -40 ? 9u : unsigned(y * 16 + T(700.3)); }

#ifdef AS_PROGRAM
// Reads the five buffers from stdin, runs the kernel, and writes them to stdout.
template <auto Kernel, class Typed, bool IsNdRange, int N>
void run(sycl::queue &queue, sycl::range<N> groups, sycl::range<N> size, size_t count, bool aliases, unsigned u, int n) {
  const size_t sizes[] = {4 * count, 4 * count, sizeof(Typed) * count, 4 * count, 4 * 256};
  char *memory[5];
  for (int k = 0; k < 5; ++k) std::fread(memory[k] = sycl::malloc_shared<char>(sizes[k], queue), 1, sizes[k], stdin);
  auto a = (unsigned *)memory[0], b = (unsigned *)memory[!aliases], out = (unsigned *)memory[3];
  auto totals = (unsigned *)memory[4];
  auto typed = (Typed *)memory[2];
  queue.submit([&](sycl::handler &handler) {
    if constexpr (IsNdRange) {
      sycl::local_accessor<unsigned> local(sycl::range<1>(count / groups.size()), handler);
      auto body = [=](sycl::nd_item<N> item) { Kernel(item, a, b, typed, out, totals, u, n, &local[0]); };
#ifdef SERIAL
      serial::run_items(groups, size, body);
#else
      handler.parallel_for(sycl::nd_range<N>(groups * size, size), body);
#endif
    } else {
      auto body = [=](sycl::group<N> g) { Kernel(g, a, b, typed, out, totals, u, n); };
#ifdef SERIAL
      serial::run_groups(groups, size, body);
#else
      handler.parallel_for_work_group(groups, size, body);
#endif
    }
  }).wait();
  for (int k = 0; k < 5; ++k) std::fwrite(memory[k], 1, sizes[k], stdout), sycl::free(memory[k], queue);
}
#endif
