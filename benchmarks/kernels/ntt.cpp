// The number-theoretic transform of each group's 2 L residues modulo 12289. The result is in bit-reversed order.
#include "common.hpp"

constexpr unsigned MODULUS = 12289;

// Gentleman and Sande's butterfly. `roots[span + k]` is the k-th power of a root of unity of order 2 span.
template <class Array> void modular_butterfly(Array &residues, const unsigned *roots, size_t l, size_t span) {
  size_t k = l & (span - 1), low = 2 * l - k;
  unsigned a = residues[low], b = residues[low + span];
  residues[low] = a + b >= MODULUS ? a + b - MODULUS : a + b;
  residues[low + span] = (a + MODULUS - b) * roots[span + k] % MODULUS;
}

HIERARCHICAL(ntt, 1, const unsigned *in, const unsigned *roots, unsigned *out) {
  unsigned residues[2 * L];
  size_t first = g.get_group_id(0) * 2 * L;
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t l = it.get_local_id(0);
    residues[l] = in[first + l], residues[l + L] = in[first + l + L];
  });
  for (size_t span = L; span > 0; span /= 2)
    g.parallel_for_work_item([&](h_item<1> it) { modular_butterfly(residues, roots, it.get_local_id(0), span); });
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t l = it.get_local_id(0);
    out[first + l] = residues[l], out[first + l + L] = residues[l + L];
  });
} END

#ifdef ND_RANGE
ND_RANGE(ntt, 1, const unsigned *in, const unsigned *roots, unsigned *out) {
  local_accessor<unsigned> residues(2 * L, h);
  h.parallel_for<ntt_nd>(items, [=](nd_item<1> it) {
    size_t l = it.get_local_id(0), first = it.get_group(0) * 2 * L;
    residues[l] = in[first + l], residues[l + L] = in[first + l + L];
    for (size_t span = L; span > 0; span /= 2) {
      modular_butterfly(residues, roots, l, span);
      it.barrier(local_fence);
    }
    out[first + l] = residues[l], out[first + l + L] = residues[l + L];
  });
}
#endif
