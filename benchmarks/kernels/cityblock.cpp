// The city-block distances between two sets of points, on tiles of 8 by 32 pairs and 32 axes. All three are ragged.
#include "common.hpp"

constexpr int CITY_ROWS = 8, CITY_COLUMNS = 32, CITY_AXES = 32;

inline float axis_or_zero(const float *points, size_t count, size_t axes, size_t point, size_t axis) {
  return point < count && axis < axes ? points[point * axes + axis] : 0;
}

HIERARCHICAL(cityblock, 2, const float *from, const float *to, size_t rows, size_t columns, size_t axes, float *out) {
  float starts[CITY_ROWS][CITY_AXES], ends[CITY_AXES][CITY_COLUMNS + 1];
  private_memory<float, 2> sum(g);
  size_t left = g.get_group_id(1) * CITY_COLUMNS;
  g.parallel_for_work_item([&](h_item<2> it) { sum(it) = 0; });
  for (size_t first = 0; first < axes; first += CITY_AXES) {
    g.parallel_for_work_item([&](h_item<2> it) {
      int y = it.get_local_id(0), x = it.get_local_id(1);
      starts[y][x] = axis_or_zero(from, rows, axes, it.get_global_id(0), first + x);
    });
    g.parallel_for_work_item(range<2>(CITY_COLUMNS, CITY_AXES), [&](h_item<2> it) {
      int point = it.get_logical_local_id(0), axis = it.get_logical_local_id(1);
      ends[axis][point] = axis_or_zero(to, columns, axes, left + point, first + axis);
    });
    g.parallel_for_work_item([&](h_item<2> it) {
      int y = it.get_local_id(0), x = it.get_local_id(1);
      for (int axis = 0; axis < CITY_AXES; ++axis) sum(it) += sycl::fabs(starts[y][axis] - ends[axis][x]);
    });
  }
  g.parallel_for_work_item([&](h_item<2> it) {
    size_t row = it.get_global_id(0), column = it.get_global_id(1);
    if (row < rows && column < columns) out[row * columns + column] = sum(it);
  });
} END

#ifdef ND_RANGE
ND_RANGE(cityblock, 2, const float *from, const float *to, size_t rows, size_t columns, size_t axes, float *out) {
  local_accessor<float, 2> starts({CITY_ROWS, CITY_AXES}, h), ends({CITY_AXES, CITY_COLUMNS + 1}, h);
  h.parallel_for<cityblock_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), x = it.get_local_id(1);
    size_t row = it.get_global_id(0), column = it.get_global_id(1), left = it.get_group(1) * CITY_COLUMNS;
    float sum = 0;
    for (size_t first = 0; first < axes; first += CITY_AXES) {
      if (first > 0) it.barrier(local_fence);
      starts[y][x] = axis_or_zero(from, rows, axes, row, first + x);
      for (int k = 0; k < CITY_COLUMNS; k += CITY_ROWS)
        ends[x][y + k] = axis_or_zero(to, columns, axes, left + y + k, first + x);
      it.barrier(local_fence);
      for (int axis = 0; axis < CITY_AXES; ++axis) sum += sycl::fabs(starts[y][axis] - ends[axis][x]);
    }
    if (row < rows && column < columns) out[row * columns + column] = sum;
  });
}
#endif
