// The Lennard-Jones force on each atom in a periodic box, from all atoms within a cut-off, in double precision.
#include <sycl_lower.hpp>
using namespace sycl;
constexpr int TILE = 64;
struct point {
  double x, y, z;
};

SYCL_LOWER_KERNEL void lennard_jones(group<1> g, const point *atoms, point *forces, int count, double box,
                                     double cut_off) {
  point tile[TILE];
  private_memory<point> force(g);
  const double per_box = 1 / box;
  auto nearest = [=](double d) { return d - box * sycl::rint(d * per_box); };
  g.parallel_for_work_item([&](h_item<1> it) { force(it) = {}; });
  for (int first = 0; first < count; first += TILE) {
    const int filled = sycl::min(TILE, count - first);
    g.parallel_for_work_item(range<1>(filled), [&](h_item<1> it) {
      tile[it.get_logical_local_id(0)] = atoms[first + it.get_logical_local_id(0)];
    });
    g.parallel_for_work_item([&](h_item<1> it) {
      int own = it.get_global_id(0);
      if (own >= count) return;
      point at = atoms[own], &sum = force(it);
      for (int j = 0; j < filled; ++j) {
        double x = nearest(at.x - tile[j].x), y = nearest(at.y - tile[j].y), z = nearest(at.z - tile[j].z);
        double squared = x * x + y * y + z * z;
        if (squared < cut_off * cut_off && first + j != own) {
          double inverse = 1 / squared, sixth = inverse * inverse * inverse;
          double strength = 24 * sixth * (2 * sixth - 1) * inverse;
          sum.x += strength * x, sum.y += strength * y, sum.z += strength * z;
        }
      }
    });
  }
  g.parallel_for_work_item([&](h_item<1> it) {
    if (it.get_global_id(0) < size_t(count)) forces[it.get_global_id(0)] = force(it);
  });
}
