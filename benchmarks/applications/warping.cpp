// Dynamic time warping of many series against one query. An item keeps one row of its series' table.
#include <sycl_lower.hpp>
using namespace sycl;
constexpr int LENGTH = 128;
constexpr float FAR = 1e30f;

SYCL_LOWER_KERNEL void warping(group<1> g, accessor<const float, 2> series, const float *query, float *distances) {
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t own = it.get_global_id(0);
    if (own >= series.get_range()[0]) return;
    float row[LENGTH];
    for (int j = 0; j < LENGTH; ++j) row[j] = FAR;
    for (int i = 0; i < LENGTH; ++i) {
      float value = series[own][i], diagonal = i ? FAR : 0, left = FAR;
      for (int j = 0; j < LENGTH; ++j) {
        float above = row[j], gap = value - query[j];
        row[j] = left = gap * gap + sycl::min(left, sycl::min(above, diagonal));
        diagonal = above;
      }
    }
    distances[own] = row[LENGTH - 1];
  });
}
