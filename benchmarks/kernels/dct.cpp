// The cosine transform of each 8 by 8 block of a picture of bytes: first along its rows, then along its columns.
#include "common.hpp"

constexpr size_t B = 8;

HIERARCHICAL(dct, 2, const unsigned char *in, const float *cosines, size_t n, float *out) {
  float basis[B][B], block[B][B], rows[B][B];
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1);
    basis[y][x] = cosines[y * B + x];
    block[y][x] = in[it.get_global_id(0) * n + it.get_global_id(1)] - 128;
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1);
    float sum = 0;
    for (size_t k = 0; k < B; ++k) sum += block[y][k] * basis[k][x];
    rows[y][x] = sum;
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1);
    float sum = 0;
    for (size_t k = 0; k < B; ++k) sum += basis[k][y] * rows[k][x];
    out[it.get_global_id(0) * n + it.get_global_id(1)] = sum;
  });
} END

#ifdef ND_RANGE
ND_RANGE(dct, 2, const unsigned char *in, const float *cosines, size_t n, float *out) {
  local_accessor<float> basis(B * B, h), block(B * B, h), rows(B * B, h);
  h.parallel_for<dct_nd>(items, [=](nd_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1), at = it.get_global_id(0) * n + it.get_global_id(1);
    basis[y * B + x] = cosines[y * B + x];
    block[y * B + x] = in[at] - 128;
    it.barrier(local_fence);
    float along = 0, down = 0;
    for (size_t k = 0; k < B; ++k) along += block[y * B + k] * basis[k * B + x];
    rows[y * B + x] = along;
    it.barrier(local_fence);
    for (size_t k = 0; k < B; ++k) down += basis[k * B + y] * rows[k * B + x];
    out[at] = down;
  });
}
#endif
