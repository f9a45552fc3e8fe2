// What the generated programs share.
#pragma once
#ifdef AS_PROGRAM
#include <cstdio>
#include <sycl/sycl.hpp>
#define KERNEL static
#else
#include <sycl_lower.hpp>
#define KERNEL SYCL_LOWER_KERNEL
#endif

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

#ifdef AS_PROGRAM
// Reads the five buffers from stdin, runs the kernel, and writes them to stdout.
template <auto Kernel, class Typed, int N>
void run(sycl::queue &queue, sycl::range<N> groups, sycl::range<N> size, size_t count, bool aliases, unsigned u, int n) {
  const size_t sizes[] = {4 * count, 4 * count, sizeof(Typed) * count, 4 * count, 4 * 256};
  char *memory[5];
  for (int k = 0; k < 5; ++k) std::fread(memory[k] = sycl::malloc_shared<char>(sizes[k], queue), 1, sizes[k], stdin);
  auto a = (unsigned *)memory[0], b = (unsigned *)memory[!aliases], out = (unsigned *)memory[3];
  auto totals = (unsigned *)memory[4];
  auto typed = (Typed *)memory[2];
  auto body = [=](sycl::group<N> g) { Kernel(g, a, b, typed, out, totals, u, n); };
#ifdef SERIAL
  serial::run_groups(groups, size, body);
#else
  queue.submit([&](sycl::handler &handler) { handler.parallel_for_work_group(groups, size, body); }).wait();
#endif
  for (int k = 0; k < 5; ++k) std::fwrite(memory[k], 1, sizes[k], stdout), sycl::free(memory[k], queue);
}
#endif
