// The optimiser turns this clamp into a signed maximum and an unsigned minimum, on which Intel's CPU runtime crashes.
// Failed in gpu-entry on intel-spirv with 'lanes=4 batch=1'

// Groups of 4x16, u = 0, n = 3
KERNEL void clamped_index(sycl::group<2> g, unsigned *a, unsigned *, float *typed, unsigned *out, unsigned *, unsigned, int) {
  out += g.get_group_linear_id() * 64;
  unsigned scale = (long)(int)a[sycl::min(sycl::max(int(g.get_group_id(1)) - 2, 0), 511)] * 2654435761u >> 29;
  g.parallel_for_work_item([&](sycl::h_item<2> it) {
    size_t y = it.get_local_id(0), x = it.get_local_id(1);
    if (x >= 1) out[y * 15 + x - 1] = out[y * 15 + x - 1] * 3u + scale;
  });
}
