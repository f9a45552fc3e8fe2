// The best local alignment score of a read of 80 bases and a stretch of genome, with affine gaps. An item has a row.
#include "common.hpp"

constexpr int BASES = 80, BASE_MATCH = 2, BASE_MISMATCH = -3, GAP_OPENING = 5, GAP_EXTENSION = 2;

struct AlignedRow {
  int score = 0, diagonal = 0, gap_across = 0, gap_down = 0, best = 0;

  // Moves one cell to the right, given the cell above that one.
  void advance(bool same, int score_above, int gap_above) {
    gap_across = sycl::max(gap_across - GAP_EXTENSION, score - GAP_OPENING);
    gap_down = sycl::max(gap_above - GAP_EXTENSION, score_above - GAP_OPENING);
    score = sycl::max(sycl::max(diagonal + (same ? BASE_MATCH : BASE_MISMATCH), 0), sycl::max(gap_across, gap_down));
    diagonal = score_above, best = sycl::max(best, score);
  }
};

HIERARCHICAL(gotoh, 1, const unsigned char *reads, const unsigned char *genome, size_t length, int *out) {
  int scores[2][BASES + 1], gaps[2][BASES + 1], bests[BASES];
  private_memory<AlignedRow> row(g);
  const unsigned char *stretch = genome + g.get_group_id(0) * length;
  scores[0][0] = scores[1][0] = gaps[0][0] = gaps[1][0] = 0;
  g.parallel_for_work_item([&](h_item<1> it) { row(it) = AlignedRow(); });
  for (int step = 0; step < int(length) + BASES - 1; ++step)
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0), column = step - l, now = step % 2;
      if (column < 0 || column >= int(length)) return;
      row(it).advance(reads[it.get_global_id(0)] == stretch[column], scores[1 - now][l], gaps[1 - now][l]);
      scores[now][l + 1] = row(it).score, gaps[now][l + 1] = row(it).gap_down;
    });
  g.parallel_for_work_item([&](h_item<1> it) { bests[it.get_local_id(0)] = row(it).best; });
  int best = 0;
  for (int i = 0; i < BASES; ++i) best = sycl::max(best, bests[i]);
  out[g.get_group_id(0)] = best;
} END

#ifdef ND_RANGE
ND_RANGE(gotoh, 1, const unsigned char *reads, const unsigned char *genome, size_t length, int *out) {
  local_accessor<int, 2> scores({2, BASES + 1}, h), gaps({2, BASES + 1}, h);
  local_accessor<int> bests(BASES, h);
  h.parallel_for<gotoh_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    const unsigned char *stretch = genome + it.get_group(0) * length, base = reads[it.get_global_id(0)];
    AlignedRow row;
    if (l < 2) scores[l][0] = gaps[l][0] = 0;
    for (int step = 0; step < int(length) + BASES - 1; ++step) {
      it.barrier(local_fence);
      int column = step - l, now = step % 2;
      if (column >= 0 && column < int(length)) {
        row.advance(base == stretch[column], scores[1 - now][l], gaps[1 - now][l]);
        scores[now][l + 1] = row.score, gaps[now][l + 1] = row.gap_down;
      }
    }
    bests[l] = row.best;
    it.barrier(local_fence);
    if (l != 0) return;
    int best = 0;
    for (int i = 0; i < BASES; ++i) best = sycl::max(best, bests[i]);
    out[it.get_group(0)] = best;
  });
}
#endif
