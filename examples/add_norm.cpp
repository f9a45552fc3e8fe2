// rms_norm(x + residual) * weight in one kernel, with one group for each row.
#include <sycl_lower.hpp>

SYCL_LOWER_KERNEL void add_norm(sycl::group<1> g, const float *x, const float *residual, const float *weight,
                                float *out, size_t width, float epsilon) {
  float squares[SIZE];
  size_t row = g.get_group_id(0) * width;

  g.parallel_for_work_item([&](sycl::h_item<1> it) {
    float total = 0;
    for (size_t i = it.get_local_id(0); i < width; i += SIZE) {
      float sum = x[row + i] + residual[row + i];
      total += sum * sum;
    }
    squares[it.get_local_id(0)] = total;
  });
  for (size_t half = SIZE / 2; half > 0; half /= 2)
    g.parallel_for_work_item(sycl::range<1>(half), [&](sycl::h_item<1> it) {
      squares[it.get_local_id(0)] += squares[it.get_local_id(0) + half];
    });
  float scale = sycl::rsqrt(squares[0] / width + epsilon);
  g.parallel_for_work_item(sycl::range<1>(width), [&](sycl::h_item<1> it) {
    size_t i = it.get_local_id(0);
    out[row + i] = (x[row + i] + residual[row + i]) * scale * weight[i];
  });
}
