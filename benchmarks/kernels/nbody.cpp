// The acceleration of each body by all others, a tile of bodies at a time. A body is x, y, z and its mass.
#include "common.hpp"

constexpr size_t BODIES = 128;
constexpr float SOFTENING = 0.01f;

struct alignas(16) Body { float x, y, z, mass; };
struct Pull { float x = 0, y = 0, z = 0; };

inline void attract(const Body &self, const Body &other, Pull &pull) {
  float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
  float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
  float strength = other.mass * inverse * inverse * inverse;
  pull.x += dx * strength, pull.y += dy * strength, pull.z += dz * strength;
}

HIERARCHICAL(nbody, 1, const float *in, size_t n, float *out) {
  const Body *bodies = reinterpret_cast<const Body *>(in);
  Body tile[BODIES];
  private_memory<Body> self(g);
  private_memory<Pull> pull(g);
  g.parallel_for_work_item([&](h_item<1> it) {
    self(it) = bodies[it.get_global_id(0)];
    pull(it) = Pull();
  });
  for (size_t first = 0; first < n; first += BODIES) {
    g.parallel_for_work_item([&](h_item<1> it) { tile[it.get_local_id(0)] = bodies[first + it.get_local_id(0)]; });
    g.parallel_for_work_item([&](h_item<1> it) {
      for (size_t j = 0; j < BODIES; ++j) attract(self(it), tile[j], pull(it));
    });
  }
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t i = it.get_global_id(0);
    out[3 * i] = pull(it).x, out[3 * i + 1] = pull(it).y, out[3 * i + 2] = pull(it).z;
  });
} END

#ifdef ND_RANGE
ND_RANGE(nbody, 1, const float *in, size_t n, float *out) {
  local_accessor<Body> tile(BODIES, h);
  h.parallel_for<nbody_nd>(items, [=](nd_item<1> it) {
    const Body *bodies = reinterpret_cast<const Body *>(in);
    size_t i = it.get_global_id(0), l = it.get_local_id(0);
    Body self = bodies[i];
    Pull pull;
    for (size_t first = 0; first < n; first += BODIES) {
      tile[l] = bodies[first + l];
      it.barrier(local_fence);
      for (size_t j = 0; j < BODIES; ++j) attract(self, tile[j], pull);
      it.barrier(local_fence);
    }
    out[3 * i] = pull.x, out[3 * i + 1] = pull.y, out[3 * i + 2] = pull.z;
  });
}
#endif
