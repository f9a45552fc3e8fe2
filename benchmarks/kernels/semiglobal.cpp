// Stereo matching along each row, as one path of semi-global matching: the cheapest of 32 disparities at each pixel.
#include "common.hpp"

constexpr int DISPARITIES = 32, SLOPE_PENALTY = 6, JUMP_PENALTY = 40;

inline int mismatch_at(const unsigned char *left, const unsigned char *right, int x, int d) {
  int a = left[x], b = right[sycl::max(x - d, 0)];
  return a > b ? a - b : b - a;
}

// The cheapest way to disparity d from the last pixel's paths, less the lowest of them.
inline int cheapest_approach(const int *paths, int lowest, int d) {
  int beside = sycl::min(paths[sycl::max(d - 1, 0)], paths[sycl::min(d + 1, DISPARITIES - 1)]);
  return sycl::min(sycl::min(paths[d], beside + SLOPE_PENALTY) - lowest, int(JUMP_PENALTY));
}

HIERARCHICAL(semiglobal, 1, const unsigned char *left, const unsigned char *right, size_t width, unsigned char *out) {
  int paths[2][DISPARITIES], best[DISPARITIES];  // best holds cost * DISPARITIES + disparity
  size_t first = g.get_group_id(0) * width;
  int lowest = 0;
  g.parallel_for_work_item([&](h_item<1> it) { paths[0][it.get_local_id(0)] = 0; });
  for (int x = 0; x < int(width); ++x) {
    g.parallel_for_work_item([&](h_item<1> it) {
      int d = it.get_local_id(0);
      int cost = mismatch_at(left + first, right + first, x, d) + cheapest_approach(paths[x % 2], lowest, d);
      paths[1 - x % 2][d] = cost, best[d] = cost * DISPARITIES + d;
    });
    for (int active = DISPARITIES / 2; active > 0; active /= 2)
      g.parallel_for_work_item([&](h_item<1> it) {
        int d = it.get_local_id(0);
        if (d < active) best[d] = sycl::min(best[d], best[d + active]);
      });
    lowest = best[0] / DISPARITIES;
    out[first + x] = best[0] % DISPARITIES;
  }
} END

#ifdef ND_RANGE
ND_RANGE(semiglobal, 1, const unsigned char *left, const unsigned char *right, size_t width, unsigned char *out) {
  local_accessor<int, 2> paths({2, DISPARITIES}, h), best({2, DISPARITIES}, h);
  h.parallel_for<semiglobal_nd>(items, [=](nd_item<1> it) {
    int d = it.get_local_id(0), approach = 0;
    size_t first = it.get_group(0) * width;
    for (int x = 0; x < int(width); ++x) {
      int now = x % 2, cost = mismatch_at(left + first, right + first, x, d) + approach;
      paths[now][d] = cost, best[now][d] = cost * DISPARITIES + d;
      for (int active = DISPARITIES / 2; active > 1; active /= 2) {
        it.barrier(local_fence);
        if (d < active) best[now][d] = sycl::min(best[now][d], best[now][d + active]);
      }
      it.barrier(local_fence);
      int winner = sycl::min(best[now][0], best[now][1]);
      if (d == 0) out[first + x] = winner % DISPARITIES;
      approach = cheapest_approach(&paths[now][0], winner / DISPARITIES, d);
    }
  });
}
#endif
