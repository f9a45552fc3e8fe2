// A five-point stencil. The input has a border of one cell; the tile is loaded over a logical range larger than the group.
#include "common.hpp"

constexpr size_t H = T + 2;

HIERARCHICAL(stencil, 2, const float *in, size_t pitch, size_t n, float *out) {
  float tile[H][H];
  const float *corner = in + g.get_group_id(0) * T * pitch + g.get_group_id(1) * T;
  g.parallel_for_work_item(range<2>(H, H), [&](h_item<2> it) {
    size_t y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    tile[y][x] = corner[y * pitch + x];
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t y = it.get_local_id(0) + 1, x = it.get_local_id(1) + 1;
    out[it.get_global_id(0) * n + it.get_global_id(1)] =
        tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x] - 4 * tile[y][x];
  });
} END

#ifdef ND_RANGE
ND_RANGE(stencil, 2, const float *in, size_t pitch, size_t n, float *out) {
  local_accessor<float> tile(H * H, h);
  h.parallel_for<stencil_nd>(items, [=](nd_item<2> it) {
    const float *corner = in + it.get_group(0) * T * pitch + it.get_group(1) * T;
    for (size_t y = it.get_local_id(0); y < H; y += T)
      for (size_t x = it.get_local_id(1); x < H; x += T) tile[y * H + x] = corner[y * pitch + x];
    it.barrier(local_fence);
    size_t c = (it.get_local_id(0) + 1) * H + it.get_local_id(1) + 1;
    out[it.get_global_id(0) * n + it.get_global_id(1)] =
        tile[c - 1] + tile[c + 1] + tile[c - H] + tile[c + H] - 4 * tile[c];
  });
}
#endif
