// A tiled matrix product, for matrices of any size. TILE comes from the build.
#include <sycl_lower.hpp>

SYCL_LOWER_KERNEL void matmul(sycl::group<2> g, sycl::accessor<const float, 2> a, sycl::accessor<const float, 2> b,
                              sycl::accessor<float, 2> product) {
  size_t rows = a.get_range()[0], inner = a.get_range()[1], columns = b.get_range()[1];
  float tile_a[TILE][TILE], tile_b[TILE][TILE];
  sycl::private_memory<float, 2> sum(g); // one for each item, kept from region to region

  g.parallel_for_work_item([&](sycl::h_item<2> it) { sum(it) = 0; });
  for (size_t start = 0; start < inner; start += TILE) {
    g.parallel_for_work_item([&](sycl::h_item<2> it) {
      size_t y = it.get_local_id(0), x = it.get_local_id(1), row = it.get_global_id(0), column = it.get_global_id(1);
      tile_a[y][x] = row < rows && start + x < inner ? a[row][start + x] : 0;
      tile_b[y][x] = start + y < inner && column < columns ? b[start + y][column] : 0;
    });
    g.parallel_for_work_item([&](sycl::h_item<2> it) {
      for (int k = 0; k < TILE; ++k) sum(it) += tile_a[it.get_local_id(0)][k] * tile_b[k][it.get_local_id(1)];
    });
  }
  g.parallel_for_work_item([&](sycl::h_item<2> it) {
    if (it.get_global_id(0) < rows && it.get_global_id(1) < columns) product[it.get_global_id()] = sum(it);
  });
}
