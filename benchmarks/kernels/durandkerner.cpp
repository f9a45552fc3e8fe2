// All 48 complex roots of each group's monic polynomial, in doubles, by Durand and Kerner's steps until none moves.
#include "common.hpp"

constexpr int ROOTS = 48, MOST_SWEEPS = 40;
constexpr double AT_REST = 1e-18;  // a squared distance

using MoveMark = atomic_ref<int, memory_order::relaxed, memory_scope::work_group, access::address_space::local_space>;

struct Root { double re, im; };

inline Root root_product(Root a, Root b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }

// The polynomial's value, over the product of the differences from the other roots.
inline Root root_correction(const double *coefficients, const Root *roots, int own) {
  Root z = roots[own], value = {1, 0}, product = {1, 0};
  for (int i = 0; i < ROOTS; ++i) {
    value = root_product(value, z), value.re += coefficients[i];
    Root difference = {i == own ? 1 : z.re - roots[i].re, z.im - roots[i].im};
    product = root_product(product, difference);
  }
  double scale = 1 / (product.re * product.re + product.im * product.im);
  return root_product(value, {product.re * scale, -product.im * scale});
}

HIERARCHICAL(durandkerner, 1, const double *in, const double *guesses, double *out) {
  double coefficients[ROOTS];
  Root roots[ROOTS];
  private_memory<Root> correction(g);
  int moving = 1;
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    coefficients[l] = in[it.get_global_id(0)], roots[l] = {guesses[2 * l], guesses[2 * l + 1]};
  });
  for (int sweep = 1; moving && sweep <= MOST_SWEEPS; ++sweep) {
    moving = 0;
    g.parallel_for_work_item([&](h_item<1> it) {
      correction(it) = root_correction(coefficients, roots, it.get_local_id(0));
    });
    g.parallel_for_work_item([&](h_item<1> it) {
      Root &root = roots[it.get_local_id(0)], move = correction(it);
      root.re -= move.re, root.im -= move.im;
      if (move.re * move.re + move.im * move.im > AT_REST) MoveMark(moving).store(1);
    });
  }
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t l = it.get_local_id(0), at = 2 * it.get_global_id(0);
    out[at] = roots[l].re, out[at + 1] = roots[l].im;
  });
} END

#ifdef ND_RANGE
ND_RANGE(durandkerner, 1, const double *in, const double *guesses, double *out) {
  local_accessor<double> coefficients(ROOTS, h);
  local_accessor<Root, 2> roots({2, ROOTS}, h);
  local_accessor<int> last_move(2, h);  // a sweep's number, so that it needs no clearing
  h.parallel_for<durandkerner_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    size_t at = it.get_global_id(0);
    Root own = {guesses[2 * l], guesses[2 * l + 1]};
    coefficients[l] = in[at], roots[0][l] = own;
    if (l < 2) last_move[l] = 0;
    it.barrier(local_fence);
    for (int sweep = 1; sweep <= MOST_SWEEPS; ++sweep) {
      int now = sweep % 2;
      Root move = root_correction(&coefficients[0], &roots[1 - now][0], l);
      own.re -= move.re, own.im -= move.im, roots[now][l] = own;
      if (move.re * move.re + move.im * move.im > AT_REST) MoveMark(last_move[now]).store(sweep);
      it.barrier(local_fence);
      if (last_move[now] != sweep) break;
    }
    out[2 * at] = own.re, out[2 * at + 1] = own.im;
  });
}
#endif
