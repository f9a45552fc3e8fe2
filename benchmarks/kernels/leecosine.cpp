// The cosine transform of each group's 256 samples by Lee's recursion: butterflies down, then sums of neighbours up.
#include "common.hpp"

constexpr int LEE_LENGTH = 256, LEE_PAIRS = LEE_LENGTH / 2;

// Folds each block of 2 `span` values into sums and scaled differences. A block's secants start at number `span`.
inline void fold_block(const float *from, float *to, const float *secants, int span, int pair) {
  int i = pair & (span - 1), block = 2 * (pair - i);
  float a = from[block + i], b = from[block + 2 * span - 1 - i];
  to[block + i] = a + b, to[block + span + i] = (a - b) * secants[span + i];
}

// The even results of a block are its first half, and the odd ones are sums of neighbours in its second.
inline void weave_block(const float *from, float *to, int span, int pair) {
  int i = pair & (span - 1), even = 2 * pair - i, odd = even + span;
  to[2 * pair] = from[even], to[2 * pair + 1] = from[odd] + (i + 1 < span ? from[odd + 1] : 0);
}

HIERARCHICAL(leecosine, 1, const float *in, const float *secants, float *out) {
  float values[2][LEE_LENGTH];
  int now = 0;
  size_t first = g.get_group_id(0) * LEE_LENGTH;
  g.parallel_for_work_item(range<1>(LEE_LENGTH), [&](h_item<1> it) {
    int i = it.get_logical_local_id(0);
    values[0][i] = in[first + i];
  });
  for (int span = LEE_PAIRS; span > 0; span /= 2, now = 1 - now)
    g.parallel_for_work_item([&](h_item<1> it) {
      fold_block(values[now], values[1 - now], secants, span, it.get_local_id(0));
    });
  for (int span = 2; span <= LEE_PAIRS; span *= 2, now = 1 - now)
    g.parallel_for_work_item([&](h_item<1> it) {
      weave_block(values[now], values[1 - now], span, it.get_local_id(0));
    });
  g.parallel_for_work_item(range<1>(LEE_LENGTH), [&](h_item<1> it) {
    int i = it.get_logical_local_id(0);
    out[first + i] = values[now][i];
  });
} END

#ifdef ND_RANGE
ND_RANGE(leecosine, 1, const float *in, const float *secants, float *out) {
  local_accessor<float, 2> values({2, LEE_LENGTH}, h);
  h.parallel_for<leecosine_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0), now = 0;
    size_t first = it.get_group(0) * LEE_LENGTH;
    float a = in[first + l], b = in[first + LEE_LENGTH - 1 - l];
    values[0][l] = a + b, values[0][LEE_PAIRS + l] = (a - b) * secants[LEE_PAIRS + l];
    for (int span = LEE_PAIRS / 2; span > 0; span /= 2, now = 1 - now) {
      it.barrier(local_fence);
      fold_block(&values[now][0], &values[1 - now][0], secants, span, l);
    }
    for (int span = 2; span < LEE_PAIRS; span *= 2, now = 1 - now) {
      it.barrier(local_fence);
      weave_block(&values[now][0], &values[1 - now][0], span, l);
    }
    it.barrier(local_fence);
    out[first + 2 * l] = values[now][l];
    out[first + 2 * l + 1] = values[now][LEE_PAIRS + l] + (l + 1 < LEE_PAIRS ? values[now][LEE_PAIRS + l + 1] : 0);
  });
}
#endif
