// The Adler-32 checksum of each group's packet of up to 4000 bytes, as a plain and a weighted sum. Lengths differ.
#include "common.hpp"

constexpr int CHECKERS = 128;
constexpr unsigned ADLER_PRIME = 65521;

inline unsigned adler_of(unsigned plain, unsigned weighted, unsigned length) {
  return (weighted + length) % ADLER_PRIME << 16 | (plain + 1) % ADLER_PRIME;
}

HIERARCHICAL(adler, 1, const unsigned char *in, const int *starts, unsigned *out) {
  unsigned plains[CHECKERS], weighteds[CHECKERS];
  size_t packet = g.get_group_id(0);
  int start = starts[packet], length = starts[packet + 1] - start;
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    unsigned plain = 0, weighted = 0;
    for (int i = l; i < length; i += CHECKERS) plain += in[start + i], weighted += (length - i) * in[start + i];
    plains[l] = plain, weighteds[l] = weighted;
  });
  for (int active = CHECKERS / 2; active > 0; active /= 2)
    g.parallel_for_work_item(range<1>(active), [&](h_item<1> it) {
      int l = it.get_logical_local_id(0);
      plains[l] += plains[l + active], weighteds[l] += weighteds[l + active];
    });
  out[packet] = adler_of(plains[0], weighteds[0], length);
} END

#ifdef ND_RANGE
ND_RANGE(adler, 1, const unsigned char *in, const int *starts, unsigned *out) {
  local_accessor<unsigned> plains(CHECKERS, h), weighteds(CHECKERS, h);
  h.parallel_for<adler_nd>(items, [=](nd_item<1> it) {
    size_t packet = it.get_group(0);
    int l = it.get_local_id(0), start = starts[packet], length = starts[packet + 1] - start;
    unsigned plain = 0, weighted = 0;
    for (int i = l; i < length; i += CHECKERS) plain += in[start + i], weighted += (length - i) * in[start + i];
    plains[l] = plain, weighteds[l] = weighted;
    for (int active = CHECKERS / 2; active > 0; active /= 2) {
      it.barrier(local_fence);
      if (l < active) plains[l] += plains[l + active], weighteds[l] += weighteds[l + active];
    }
    if (l == 0) out[packet] = adler_of(plains[0], weighteds[0], length);
  });
}
#endif
