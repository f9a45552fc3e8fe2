// One step of heat flow. Each group reads its tile once, with a border of one cell.
#include <sycl_lower.hpp>

using grid = sycl::accessor<const float, 2>;

SYCL_LOWER_KERNEL void heat(sycl::group<2> g, grid in, sycl::accessor<float, 2> out, float rate) {
  float tile[TILE + 2][TILE + 2];
  int rows = in.get_range()[0], columns = in.get_range()[1];
  int top = g.get_group_id(0) * TILE - 1, left = g.get_group_id(1) * TILE - 1;

  g.parallel_for_work_item(sycl::range<2>(TILE + 2, TILE + 2), [&](sycl::h_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    tile[y][x] = in[sycl::clamp(top + y, 0, rows - 1)][sycl::clamp(left + x, 0, columns - 1)];
  });
  g.parallel_for_work_item([&](sycl::h_item<2> it) {
    int y = it.get_local_id(0) + 1, x = it.get_local_id(1) + 1;
    float around = tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1];
    if (top + y < rows && left + x < columns) out[top + y][left + x] = tile[y][x] + rate * (around - 4 * tile[y][x]);
  });
}
