// Conjugate gradients in doubles, for each group's system of 64 unknowns with -1 on both sides of its diagonal.
#include "common.hpp"

constexpr int CELLS = 64, MOST_STEPS = 100;
constexpr double SETTLED = 1e-14;  // the residual's squared length at which to stop

struct Cell { double diagonal, solution, residual, image; };

inline double beside_sum(const double *direction, int l) {
  return (l > 0 ? direction[l - 1] : 0) + (l < CELLS - 1 ? direction[l + 1] : 0);
}

HIERARCHICAL(conjgrad, 1, const double *diagonals, const double *rights, double *out) {
  double direction[CELLS], terms[CELLS];
  private_memory<Cell> cell(g);
  auto sum_of_terms = [&] {
    for (size_t active = CELLS / 2; active > 0; active /= 2)
      g.parallel_for_work_item([&](h_item<1> it) {
        size_t l = it.get_local_id(0);
        if (l < active) terms[l] += terms[l + active];
      });
    return terms[0];
  };
  g.parallel_for_work_item([&](h_item<1> it) {
    double right = rights[it.get_global_id(0)];
    cell(it) = {diagonals[it.get_global_id(0)], 0, right, 0};
    direction[it.get_local_id(0)] = right, terms[it.get_local_id(0)] = right * right;
  });
  double error = sum_of_terms();
  for (int step = 0; step < MOST_STEPS && error > SETTLED; ++step) {
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      cell(it).image = cell(it).diagonal * direction[l] - beside_sum(direction, l);
      terms[l] = direction[l] * cell(it).image;
    });
    double stride = error / sum_of_terms();
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      cell(it).solution += stride * direction[l];
      cell(it).residual -= stride * cell(it).image;
      terms[l] = cell(it).residual * cell(it).residual;
    });
    double next_error = sum_of_terms(), carried = next_error / error;
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      direction[l] = cell(it).residual + carried * direction[l];
    });
    error = next_error;
  }
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = cell(it).solution; });
} END

#ifdef ND_RANGE
ND_RANGE(conjgrad, 1, const double *diagonals, const double *rights, double *out) {
  local_accessor<double> directions(CELLS, h);
  local_accessor<double, 2> terms({2, CELLS}, h);
  h.parallel_for<conjgrad_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    auto sum_of = [&](double term, int buffer) {
      terms[buffer][l] = term;
      for (int active = CELLS / 2; active > 1; active /= 2) {
        it.barrier(local_fence);
        if (l < active) terms[buffer][l] += terms[buffer][l + active];
      }
      it.barrier(local_fence);
      return terms[buffer][0] + terms[buffer][1];
    };
    size_t i = it.get_global_id(0);
    double diagonal = diagonals[i], solution = 0, residual = rights[i], direction = residual;
    double error = sum_of(residual * residual, 0);
    for (int step = 0; step < MOST_STEPS && error > SETTLED; ++step) {
      directions[l] = direction;
      it.barrier(local_fence);
      double image = diagonal * direction - beside_sum(&directions[0], l);
      double stride = error / sum_of(direction * image, 1);
      solution += stride * direction, residual -= stride * image;
      double next_error = sum_of(residual * residual, 0);
      direction = residual + next_error / error * direction, error = next_error;
    }
    out[i] = solution;
  });
}
#endif
