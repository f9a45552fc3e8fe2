// The largest sum of consecutive values among each group's 2048, by a tree that keeps the pieces in order.
#include "common.hpp"

constexpr int PIECES = 128, PIECE_LENGTH = 16;

struct Piece { int total, prefix, suffix, best; };  // the last three are largest sums, and may be of no values

inline Piece piece_of(const int *values) {
  Piece piece = {};
  for (int k = 0; k < PIECE_LENGTH; ++k) {
    piece.total += values[k];
    piece.prefix = sycl::max(piece.prefix, piece.total);
    piece.suffix = sycl::max(piece.suffix + values[k], 0);
    piece.best = sycl::max(piece.best, piece.suffix);
  }
  return piece;
}

inline Piece end_to_end(const Piece &a, const Piece &b) {
  return {a.total + b.total, sycl::max(a.prefix, a.total + b.prefix), sycl::max(b.suffix, a.suffix + b.total),
          sycl::max(sycl::max(a.best, b.best), a.suffix + b.prefix)};
}

HIERARCHICAL(maxsubarray, 1, const int *in, int *out) {
  Piece pieces[PIECES];
  g.parallel_for_work_item([&](h_item<1> it) {
    pieces[it.get_local_id(0)] = piece_of(in + it.get_global_id(0) * PIECE_LENGTH);
  });
  for (int span = 1; span < PIECES; span *= 2)
    g.parallel_for_work_item([&](h_item<1> it) {
      int i = 2 * span * it.get_local_id(0);
      if (i < PIECES) pieces[i] = end_to_end(pieces[i], pieces[i + span]);
    });
  out[g.get_group_id(0)] = pieces[0].best;
} END

#ifdef ND_RANGE
ND_RANGE(maxsubarray, 1, const int *in, int *out) {
  local_accessor<Piece> pieces(PIECES, h);
  h.parallel_for<maxsubarray_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    pieces[l] = piece_of(in + it.get_global_id(0) * PIECE_LENGTH);
    for (int span = 1; span < PIECES; span *= 2) {
      it.barrier(local_fence);
      int i = 2 * span * l;
      if (i < PIECES) pieces[i] = end_to_end(pieces[i], pieces[i + span]);
    }
    if (l == 0) out[it.get_group(0)] = pieces[0].best;
  });
}
#endif
