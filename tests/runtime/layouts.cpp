// Kernels for the tests of dtypes, strides and other libraries' arrays.
#include <sycl_lower.hpp>
using namespace sycl;

struct point {
  float x, y;
};
struct body {
  char tag;
  point path[2];
  double mass;
  float3 spin;
};
struct counted {
  int value;
  mutable int reads;
};

SYCL_LOWER_KERNEL void second_y(const point *points, float *out) { *out = points[1].y; }
SYCL_LOWER_KERNEL void weigh(const body *bodies, double *out) {
  *out = bodies[1].tag + bodies[1].path[1].x * bodies[1].mass + bodies[1].spin.z();
}
SYCL_LOWER_KERNEL void second_z(const float3 *vectors, float *out) { *out = vectors[1].z(); }
SYCL_LOWER_KERNEL void look(const counted *values) { values->reads++; }
SYCL_LOWER_KERNEL void keep(float value, half small, float *out) { out[0] = value, out[1] = small; }
SYCL_LOWER_KERNEL void first_byte(const unsigned char *text, int *out) { *out = *text; }
SYCL_LOWER_KERNEL void halve(nd_item<1> it, float8 *values) { values[it.get_global_id(0)] *= 0.5f; }

SYCL_LOWER_KERNEL void scale(group<1> g, const float *in, float *out) {
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = 2 * in[it.get_global_id(0)]; });
}

SYCL_LOWER_KERNEL void copy(group<2> g, accessor<const int, 2> in, accessor<int, 2> out) {
  g.parallel_for_work_item([&](h_item<2> it) { out[it.get_global_id()] = in[it.get_global_id()]; });
}
SYCL_LOWER_KERNEL void sum_x(accessor<const point> points, float *out) {
  for (size_t i = 0; i < points.size(); i++) *out += points[i].x * (i + 1);
}
SYCL_LOWER_KERNEL void sum_by_pointer(accessor<const int> values, int *out) {
  for (int value : values) *out += value;
}
