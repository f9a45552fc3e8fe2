// Sobel's edge filter. Each group reads its tile of the picture once, with a border of one pixel.
#include <sycl_lower.hpp>

using picture = sycl::accessor<sycl::float4, 2, sycl::access_mode::read, sycl::target::image>;

SYCL_LOWER_KERNEL void edges(sycl::group<2> g, picture in, sycl::sampler border, sycl::accessor<uint8_t, 2> out) {
  float light[TILE + 2][TILE + 2];
  int top = g.get_group_id(0) * TILE - 1, left = g.get_group_id(1) * TILE - 1;

  // This range is larger than the group, so some items read more than one pixel.
  g.parallel_for_work_item(sycl::range<2>(TILE + 2, TILE + 2), [&](sycl::h_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    light[y][x] = sycl::dot(in.read(sycl::int2(left + x, top + y), border), sycl::float4(0.299f, 0.587f, 0.114f, 0.0f));
  });
  g.parallel_for_work_item([&](sycl::h_item<2> it) {
    if (it.get_global_id(0) >= out.get_range()[0] || it.get_global_id(1) >= out.get_range()[1]) return;
    auto at = [&](int down, int right) { return light[it.get_local_id(0) + down][it.get_local_id(1) + right]; };
    float across = at(0, 2) + 2 * at(1, 2) + at(2, 2) - at(0, 0) - 2 * at(1, 0) - at(2, 0);
    float along = at(2, 0) + 2 * at(2, 1) + at(2, 2) - at(0, 0) - 2 * at(0, 1) - at(0, 2);
    out[it.get_global_id()] = 255 * sycl::fmin(sycl::hypot(across, along), 1.0f) + 0.5f;
  });
}
