// Layer normalisation, one group a row.
#include "common.hpp"

constexpr float EPSILON = 1e-5f;

HIERARCHICAL(layernorm, 1, const float *in, const float *gain, const float *bias, size_t width, float *out) {
  float sums[L], squares[L];
  size_t row = g.get_group_id(0) * width;
  g.parallel_for_work_item([&](h_item<1> it) {
    float sum = 0, square = 0;
    for (size_t i = it.get_local_id(0); i < width; i += L) sum += in[row + i], square += in[row + i] * in[row + i];
    sums[it.get_local_id(0)] = sum, squares[it.get_local_id(0)] = square;
  });
  for (size_t active = L / 2; active > 0; active /= 2)
    g.parallel_for_work_item(range<1>(active), [&](h_item<1> it) {
      size_t l = it.get_logical_local_id(0);
      sums[l] += sums[l + active], squares[l] += squares[l + active];
    });
  float mean = sums[0] / width, scale = sycl::rsqrt(squares[0] / width - mean * mean + EPSILON);
  g.parallel_for_work_item(range<1>(width), [&](h_item<1> it) {
    size_t i = it.get_logical_local_id(0);
    out[row + i] = (in[row + i] - mean) * scale * gain[i] + bias[i];
  });
} END

#ifdef ND_RANGE
ND_RANGE(layernorm, 1, const float *in, const float *gain, const float *bias, size_t width, float *out) {
  local_accessor<float> sums(L, h), squares(L, h);
  h.parallel_for<layernorm_nd>(items, [=](nd_item<1> it) {
    size_t l = it.get_local_id(0), row = it.get_group(0) * width;
    float sum = 0, square = 0;
    for (size_t i = l; i < width; i += L) sum += in[row + i], square += in[row + i] * in[row + i];
    sums[l] = sum, squares[l] = square;
    it.barrier(local_fence);
    for (size_t active = L / 2; active > 0; active /= 2) {
      if (l < active) sums[l] += sums[l + active], squares[l] += squares[l + active];
      it.barrier(local_fence);
    }
    float mean = sums[0] / width, scale = sycl::rsqrt(squares[0] / width - mean * mean + EPSILON);
    for (size_t i = l; i < width; i += L) out[row + i] = (in[row + i] - mean) * scale * gain[i] + bias[i];
  });
}
#endif
