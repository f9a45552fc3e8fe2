// An edge-preserving blur: each neighbour is weighted by its distance and by how much it differs from the pixel.
#include <sycl_lower.hpp>
using namespace sycl;
constexpr int RADIUS = 3, ROWS = 16, COLUMNS = 32;

SYCL_LOWER_KERNEL void bilateral(group<2> g, accessor<const float, 2> in, accessor<float, 2> out, float near,
                                 float alike) {
  const int height = in.get_range()[0], width = in.get_range()[1];
  const int top = g.get_group_id(0) * ROWS, left = g.get_group_id(1) * COLUMNS;
  float tile[ROWS + 2 * RADIUS][COLUMNS + 2 * RADIUS];
  g.parallel_for_work_item(range<2>(ROWS + 2 * RADIUS, COLUMNS + 2 * RADIUS), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    tile[y][x] = in[clamp(top + y - RADIUS, 0, height - 1)][clamp(left + x - RADIUS, 0, width - 1)];
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    if (top + y >= height || left + x >= width) return;
    float own = tile[y + RADIUS][x + RADIUS], sum = 0, weights = 0;
    for (int dy = -RADIUS; dy <= RADIUS; ++dy)
      for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
        float other = tile[y + RADIUS + dy][x + RADIUS + dx];
        float weight = sycl::exp(-near * (dy * dy + dx * dx) - alike * (other - own) * (other - own));
        sum += weight * other, weights += weight;
      }
    out[top + y][left + x] = sum / weights;
  });
}
