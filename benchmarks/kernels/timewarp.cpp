// The dynamic time warping distance from a query of 100 samples to each group's series, by a wavefront. Lengths differ.
#include "common.hpp"

constexpr int QUERY = 100, LONGEST_SERIES = 160;
constexpr float UNREACHED = 1e30f;

inline float warped(float gap, float left, float above, float corner) {
  return gap * gap + sycl::fmin(left, sycl::fmin(above, corner));
}

HIERARCHICAL(timewarp, 1, const float *query, const int *starts, const float *in, float *out) {
  float series[LONGEST_SERIES], fronts[2][QUERY];
  private_memory<float> sample(g), own(g), corner(g);
  int first = starts[g.get_group_id(0)], length = starts[g.get_group_id(0) + 1] - first;
  g.parallel_for_work_item([&](h_item<1> it) {
    int i = it.get_local_id(0);
    for (int j = i; j < length; j += QUERY) series[j] = in[first + j];
    sample(it) = query[i], own(it) = UNREACHED, corner(it) = i == 0 ? 0 : UNREACHED;
  });
  int waves = QUERY + length - 1;
  for (int wave = 0; wave < waves; ++wave)
    g.parallel_for_work_item([&](h_item<1> it) {
      int i = it.get_local_id(0), j = wave - i, now = wave % 2;
      if (j < 0 || j >= length) return;
      float above = i > 0 ? fronts[1 - now][i - 1] : UNREACHED;
      fronts[now][i] = own(it) = warped(sample(it) - series[j], own(it), above, corner(it));
      corner(it) = above;
    });
  out[g.get_group_id(0)] = fronts[(waves - 1) % 2][QUERY - 1];
} END

#ifdef ND_RANGE
ND_RANGE(timewarp, 1, const float *query, const int *starts, const float *in, float *out) {
  local_accessor<float> series(LONGEST_SERIES, h);
  local_accessor<float, 2> fronts({2, QUERY}, h);
  h.parallel_for<timewarp_nd>(items, [=](nd_item<1> it) {
    int i = it.get_local_id(0), first = starts[it.get_group(0)], length = starts[it.get_group(0) + 1] - first;
    for (int j = i; j < length; j += QUERY) series[j] = in[first + j];
    float sample = query[i], own = UNREACHED, corner = i == 0 ? 0 : UNREACHED;
    for (int wave = 0; wave < QUERY + length - 1; ++wave) {
      it.barrier(local_fence);
      int j = wave - i, now = wave & 1;
      if (j >= 0 && j < length) {
        float above = i > 0 ? fronts[1 - now][i - 1] : UNREACHED;
        fronts[now][i] = own = warped(sample - series[j], own, above, corner);
        corner = above;
      }
    }
    if (i == QUERY - 1) out[it.get_group(0)] = own;
  });
}
#endif
