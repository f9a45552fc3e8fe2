// 2 x + y.
#include "common.hpp"

HIERARCHICAL(saxpy, 1, const float *x, const float *y, float *out) {
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t i = it.get_global_id(0);
    out[i] = 2 * x[i] + y[i];
  });
} END

#ifdef ND_RANGE
ND_RANGE(saxpy, 1, const float *x, const float *y, float *out) {
  h.parallel_for<saxpy_nd>(items, [=](nd_item<1> it) {
    size_t i = it.get_global_id(0);
    out[i] = 2 * x[i] + y[i];
  });
}
#endif
