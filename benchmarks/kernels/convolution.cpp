// A 5 by 5 convolution of an image that has a border of two cells.
#include "common.hpp"

constexpr size_t TAPS = 5, HALO = T + TAPS - 1;

HIERARCHICAL(convolution, 2, const float *in, const float *weights, size_t n, float *out) {
  float tile[HALO][HALO];
  size_t pitch = n + TAPS - 1;
  const float *corner = in + g.get_group_id(0) * T * pitch + g.get_group_id(1) * T;
  g.parallel_for_work_item(range<2>(HALO, HALO), [&](h_item<2> it) {
    size_t y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    tile[y][x] = corner[y * pitch + x];
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1);
    float sum = 0;
    for (size_t dy = 0; dy < TAPS; ++dy)
      for (size_t dx = 0; dx < TAPS; ++dx) sum += weights[dy * TAPS + dx] * tile[y + dy][x + dx];
    out[it.get_global_id(0) * n + it.get_global_id(1)] = sum;
  });
} END

#ifdef ND_RANGE
ND_RANGE(convolution, 2, const float *in, const float *weights, size_t n, float *out) {
  local_accessor<float> tile(HALO * HALO, h);
  h.parallel_for<convolution_nd>(items, [=](nd_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1), pitch = n + TAPS - 1;
    const float *corner = in + it.get_group(0) * T * pitch + it.get_group(1) * T;
    for (size_t row = y; row < HALO; row += T)
      for (size_t column = x; column < HALO; column += T) tile[row * HALO + column] = corner[row * pitch + column];
    it.barrier(local_fence);
    float sum = 0;
    for (size_t dy = 0; dy < TAPS; ++dy)
      for (size_t dx = 0; dx < TAPS; ++dx) sum += weights[dy * TAPS + dx] * tile[(y + dy) * HALO + x + dx];
    out[it.get_global_id(0) * n + it.get_global_id(1)] = sum;
  });
}
#endif
