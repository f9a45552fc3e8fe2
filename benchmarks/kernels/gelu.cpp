// The GELU activation of each element, with tanh. Their number is no multiple of the group's size.
#include "common.hpp"

inline float activated(float x) { return 0.5f * x * (1 + sycl::tanh(0.7978846f * (x + 0.044715f * x * x * x))); }

HIERARCHICAL(gelu, 1, const float *in, size_t n, float *out) {
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t i = it.get_global_id(0);
    if (i < n) out[i] = activated(in[i]);
  });
} END

#ifdef ND_RANGE
ND_RANGE(gelu, 1, const float *in, size_t n, float *out) {
  h.parallel_for<gelu_nd>(items, [=](nd_item<1> it) {
    size_t i = it.get_global_id(0);
    if (i < n) out[i] = activated(in[i]);
  });
}
#endif
