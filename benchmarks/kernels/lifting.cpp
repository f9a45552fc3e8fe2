// One level of the reversible 5/3 wavelet on each 32 by 32 tile of bytes, by lifting. Each band fills a quarter.
#include "common.hpp"

constexpr int BAND = T, LIFTED = 2 * BAND;

// Both steps work on pair i of a line whose samples are `stride` apart, and which is mirrored at its ends.
inline void predict_odd(int *line, int stride, int i) {
  int next = i + 1 < BAND ? 2 * i + 2 : 2 * i;
  line[(2 * i + 1) * stride] -= (line[2 * i * stride] + line[next * stride]) >> 1;
}

inline void update_even(int *line, int stride, int i) {
  int previous = i > 0 ? 2 * i - 1 : 1;
  line[2 * i * stride] += (line[previous * stride] + line[(2 * i + 1) * stride] + 2) >> 2;
}

inline int interleaved(int i) { return i % BAND * 2 + i / BAND; }

HIERARCHICAL(lifting, 2, const unsigned char *in, size_t n, short *out) {
  int tile[LIFTED * LIFTED];
  size_t corner = (g.get_group_id(0) * n + g.get_group_id(1)) * LIFTED;
  g.parallel_for_work_item(range<2>(LIFTED, LIFTED), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    tile[y * LIFTED + x] = in[corner + y * n + x] - 128;
  });
  g.parallel_for_work_item(range<2>(BAND, LIFTED), [&](h_item<2> it) {
    predict_odd(tile + it.get_logical_local_id(1), LIFTED, it.get_logical_local_id(0));
  });
  g.parallel_for_work_item(range<2>(BAND, LIFTED), [&](h_item<2> it) {
    update_even(tile + it.get_logical_local_id(1), LIFTED, it.get_logical_local_id(0));
  });
  g.parallel_for_work_item(range<2>(LIFTED, BAND), [&](h_item<2> it) {
    predict_odd(tile + it.get_logical_local_id(0) * LIFTED, 1, it.get_logical_local_id(1));
  });
  g.parallel_for_work_item(range<2>(LIFTED, BAND), [&](h_item<2> it) {
    update_even(tile + it.get_logical_local_id(0) * LIFTED, 1, it.get_logical_local_id(1));
  });
  g.parallel_for_work_item(range<2>(LIFTED, LIFTED), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    out[corner + y * n + x] = tile[interleaved(y) * LIFTED + interleaved(x)];
  });
} END

#ifdef ND_RANGE
ND_RANGE(lifting, 2, const unsigned char *in, size_t n, short *out) {
  local_accessor<int> tile(LIFTED * LIFTED, h);
  h.parallel_for<lifting_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    size_t at = (it.get_group(0) * LIFTED + y) * n + it.get_group(1) * LIFTED + x;
    for (int down = 0; down < LIFTED; down += BAND)
      for (int right = 0; right < LIFTED; right += BAND)
        tile[(y + down) * LIFTED + x + right] = in[at + down * n + right] - 128;
    it.barrier(local_fence);
    predict_odd(&tile[x], LIFTED, y), predict_odd(&tile[x + BAND], LIFTED, y);
    it.barrier(local_fence);
    update_even(&tile[x], LIFTED, y), update_even(&tile[x + BAND], LIFTED, y);
    it.barrier(local_fence);
    int *even = &tile[2 * y * LIFTED], *odd = even + LIFTED;
    predict_odd(even, 1, x), predict_odd(odd, 1, x);
    it.barrier(local_fence);
    update_even(even, 1, x), update_even(odd, 1, x);
    out[at] = even[2 * x], out[at + BAND] = even[2 * x + 1];
    out[at + BAND * n] = odd[2 * x], out[at + BAND * n + BAND] = odd[2 * x + 1];
  });
}
#endif
