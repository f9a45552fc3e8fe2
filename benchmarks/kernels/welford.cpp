// The mean and variance of each row of doubles: 96 items use Welford's update, and a tree merges their summaries.
#include "common.hpp"

constexpr int SURVEYORS = 96, SURVEY_TREE = 64;  // the largest power of two below their number

struct Moments {
  double count, mean, spread;  // spread is the sum of the squared deviations
};

inline Moments moments_from(const double *row, int first, int width) {
  Moments m{0, 0, 0};
  for (int i = first; i < width; i += SURVEYORS) {
    double step = row[i] - m.mean;
    m.count += 1, m.mean += step / m.count, m.spread += step * (row[i] - m.mean);
  }
  return m;
}

inline Moments pooled(Moments a, Moments b) {
  double count = a.count + b.count, step = b.mean - a.mean, share = b.count / sycl::fmax(count, 1.0);
  return {count, a.mean + step * share, a.spread + b.spread + step * step * a.count * share};
}

HIERARCHICAL(welford, 1, const double *in, size_t width, double *out) {
  Moments parts[SURVEYORS];
  size_t row = g.get_group_id(0);
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    parts[l] = moments_from(in + row * width, l, width);
  });
  for (int active = SURVEY_TREE; active > 0; active /= 2)
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      if (l < active && l + active < SURVEYORS) parts[l] = pooled(parts[l], parts[l + active]);
    });
  out[2 * row] = parts[0].mean, out[2 * row + 1] = parts[0].spread / parts[0].count;
} END

#ifdef ND_RANGE
ND_RANGE(welford, 1, const double *in, size_t width, double *out) {
  local_accessor<Moments> parts(SURVEYORS, h);
  h.parallel_for<welford_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    size_t row = it.get_group(0);
    parts[l] = moments_from(in + row * width, l, width);
    for (int active = SURVEY_TREE; active > 0; active /= 2) {
      it.barrier(local_fence);
      if (l < active && l + active < SURVEYORS) parts[l] = pooled(parts[l], parts[l + active]);
    }
    if (l == 0) out[2 * row] = parts[0].mean, out[2 * row + 1] = parts[0].spread / parts[0].count;
  });
}
#endif
