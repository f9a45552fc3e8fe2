// The assignment step of k-means: the nearest centre of each point. The points are stored feature by feature.
#include "common.hpp"

constexpr int CENTRES = 16, FEATURES = 8;

HIERARCHICAL(kmeans, 1, const float *points, const float *centres, size_t n, int *out) {
  float cached[CENTRES * FEATURES];
  g.parallel_for_work_item(range<1>(CENTRES * FEATURES), [&](h_item<1> it) {
    cached[it.get_logical_local_id(0)] = centres[it.get_logical_local_id(0)];
  });
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t i = it.get_global_id(0);
    float point[FEATURES], least = 1e30f;
    for (int f = 0; f < FEATURES; ++f) point[f] = points[f * n + i];
    int nearest = 0;
    for (int c = 0; c < CENTRES; ++c) {
      float distance = 0;
      for (int f = 0; f < FEATURES; ++f) {
        float difference = point[f] - cached[c * FEATURES + f];
        distance += difference * difference;
      }
      if (distance < least) least = distance, nearest = c;
    }
    out[i] = nearest;
  });
} END

#ifdef ND_RANGE
ND_RANGE(kmeans, 1, const float *points, const float *centres, size_t n, int *out) {
  local_accessor<float> cached(CENTRES * FEATURES, h);
  h.parallel_for<kmeans_nd>(items, [=](nd_item<1> it) {
    size_t i = it.get_global_id(0), l = it.get_local_id(0);
    if (l < CENTRES * FEATURES) cached[l] = centres[l];
    it.barrier(local_fence);
    float point[FEATURES], least = 1e30f;
    for (int f = 0; f < FEATURES; ++f) point[f] = points[f * n + i];
    int nearest = 0;
    for (int c = 0; c < CENTRES; ++c) {
      float distance = 0;
      for (int f = 0; f < FEATURES; ++f) {
        float difference = point[f] - cached[c * FEATURES + f];
        distance += difference * difference;
      }
      if (distance < least) least = distance, nearest = c;
    }
    out[i] = nearest;
  });
}
#endif
