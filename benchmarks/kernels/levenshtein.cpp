// The edit distance of two strings for each group: a dynamic programme that sweeps the table's anti-diagonals.
// Cell (i, j) lies on diagonal i + j, at index i; only the last three diagonals are kept.
#include "common.hpp"

constexpr int LETTERS = 64;

HIERARCHICAL(levenshtein, 1, const int *a, const int *b, int *out) {
  int first[LETTERS], second[LETTERS], diagonals[3][LETTERS + 1];
  g.parallel_for_work_item([&](h_item<1> it) {
    first[it.get_local_id(0)] = a[it.get_global_id(0)];
    second[it.get_local_id(0)] = b[it.get_global_id(0)];
  });
  for (int d = 1; d <= 2 * LETTERS; ++d) {
    int now = d % 3, last = (d + 2) % 3, before = (d + 1) % 3;
    g.parallel_for_work_item([&](h_item<1> it) {
      int i = it.get_local_id(0) + 1, j = d - i;
      if (i == 1) diagonals[last][0] = d - 1;
      if (j == 0) diagonals[now][i] = i;
      if (j >= 1 && j <= LETTERS) {
        int replace = diagonals[before][i - 1] + (first[i - 1] != second[j - 1]);
        diagonals[now][i] = sycl::min(replace, sycl::min(diagonals[last][i - 1], diagonals[last][i]) + 1);
      }
    });
  }
  out[g.get_group_id(0)] = diagonals[2 * LETTERS % 3][LETTERS];
} END

#ifdef ND_RANGE
ND_RANGE(levenshtein, 1, const int *a, const int *b, int *out) {
  local_accessor<int> second(LETTERS, h), diagonals(3 * (LETTERS + 1), h);
  h.parallel_for<levenshtein_nd>(items, [=](nd_item<1> it) {
    int i = it.get_local_id(0) + 1, letter = a[it.get_global_id(0)];
    second[i - 1] = b[it.get_global_id(0)];
    for (int d = 1; d <= 2 * LETTERS; ++d) {
      int now = d % 3 * (LETTERS + 1), last = (d + 2) % 3 * (LETTERS + 1), before = (d + 1) % 3 * (LETTERS + 1), j = d - i;
      if (i == 1) diagonals[last] = d - 1;
      if (j == 0) diagonals[now + i] = i;
      if (j >= 1 && j <= LETTERS) {
        int replace = diagonals[before + i - 1] + (letter != second[j - 1]);
        diagonals[now + i] = sycl::min(replace, sycl::min(diagonals[last + i - 1], diagonals[last + i]) + 1);
      }
      it.barrier(local_fence);
    }
    if (i == 1) out[it.get_group(0)] = diagonals[2 * LETTERS % 3 * (LETTERS + 1) + LETTERS];
  });
}
#endif
