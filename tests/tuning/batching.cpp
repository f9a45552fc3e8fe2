#include <sycl_lower.hpp>

#include <utility>

using namespace sycl;

constexpr int SIZE = 24;

struct Pair { int low, high; };

// In place, so a group that ran twice would show.
SYCL_LOWER_KERNEL void swapped(group<1> g, int *data, int rounds) {
  int first[SIZE], second[SIZE], *from = first, *to = second;
  g.parallel_for_work_item([&](h_item<1> it) { from[it.get_local_id(0)] = data[it.get_global_id(0)]; });
  for (int round = 0; round < rounds; ++round, std::swap(from, to))
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      to[l] = from[l * 5 % SIZE] - from[l * l % SIZE];
    });
  g.parallel_for_work_item([&](h_item<1> it) { data[it.get_global_id(0)] += from[it.get_local_id(0)]; });
}

// Each group has its own number of rounds, and asks how many groups there are.
SYCL_LOWER_KERNEL void pairs(group<2> g, Pair *data) {
  Pair tile[SIZE];
  private_memory<Pair, 2> own(g);
  Pair *row = data + g.get_group_linear_id() * SIZE;
  g.parallel_for_work_item([&](h_item<2> it) { own(it) = row[it.get_local_id(1)]; });
  for (size_t round = 0; round < g.get_group_id(1) % 3; ++round) {
    g.parallel_for_work_item([&](h_item<2> it) { tile[it.get_local_id(1) * 7 % SIZE] = own(it); });
    g.parallel_for_work_item([&](h_item<2> it) { own(it) = tile[it.get_local_id(1)]; });
  }
  g.parallel_for_work_item([&](h_item<2> it) {
    row[it.get_local_id(1)] = {own(it).high + int(g.get_group_range(1)), own(it).low};
  });
}

// The copy overlaps itself, so it must happen once.
SYCL_LOWER_KERNEL void shifted(group<1> g, int *data, size_t count) {
  int *row = data + g.get_group_id(0) * SIZE;
  __builtin_memmove(row, row + 1, count * sizeof(int));
  g.parallel_for_work_item([&](h_item<1> it) { row[it.get_local_id(0)] += 1; });
}

// An address in memory keeps the array whole.
SYCL_LOWER_KERNEL void linked(group<1> g, int *data, int rounds) {
  int values[SIZE], *links[SIZE], sums[SIZE];
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    values[l] = data[it.get_global_id(0)], links[l] = values + l * 5 % SIZE, sums[l] = 0;
  });
  for (int round = 0; round < rounds; ++round)
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      sums[l * 7 % SIZE] += values[l * l % SIZE] + values[l * round % SIZE] + values[(l + round) * 11 % SIZE];
    });
  g.parallel_for_work_item([&](h_item<1> it) {
    data[it.get_global_id(0)] = sums[it.get_local_id(0)] + *links[it.get_local_id(0)];
  });
}

// Writes what each item is told of its launch.
SYCL_LOWER_KERNEL void places(group<3> g, size_t *out) {
  g.parallel_for_work_item([&](h_item<3> it) {
    size_t *own = out + (g.get_group_linear_id() * 4 + it.get_local().get_linear_id()) * 12;
    for (int d = 0; d < 3; ++d)
      own[d] = g.get_group_id(d), own[3 + d] = g.get_group_range(d), own[6 + d] = it.get_global_id(d),
      own[9 + d] = it.get_global_range(d);
  });
}

SYCL_LOWER_KERNEL void column(group<2> g, int *data) {
  int tile[SIZE], *row = data + g.get_group_id(0) * SIZE;
  g.parallel_for_work_item([&](h_item<2> it) { tile[it.get_local_id(1)] = row[it.get_local_id(1)]; });
  g.parallel_for_work_item([&](h_item<2> it) {
    int l = it.get_local_id(1);
    row[l] = tile[l * 5 % SIZE] - tile[l * l % SIZE];
  });
}
