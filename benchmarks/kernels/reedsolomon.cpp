// The 16 Reed-Solomon syndromes of each word of 204 bytes, by tables of GF(256). The last group is partly empty.
#include "common.hpp"

constexpr int RS_WORDS = 8, RS_BYTES = 204, SYNDROMES = 16, FIELD = 256;

// By Horner's rule, at the generator's power `root`. The powers go on past 255, so that no remainder is needed.
inline int syndrome_of(const unsigned char *word, const unsigned char *powers,
                       const unsigned char *logs, int root) {
  int sum = 0;
  for (int i = 0; i < RS_BYTES; ++i) sum = (sum ? powers[logs[sum] + root] : 0) ^ word[i];
  return sum;
}

HIERARCHICAL(reedsolomon, 2, const unsigned char *in, const unsigned char *field, size_t n, unsigned char *out) {
  unsigned char words[RS_WORDS][RS_BYTES], powers[FIELD + SYNDROMES], logs[FIELD];
  size_t first = g.get_group_id(0) * RS_WORDS;
  g.parallel_for_work_item([&](h_item<2> it) {
    int l = it.get_local_id(0) * SYNDROMES + it.get_local_id(1);
    for (int i = l; i < FIELD + SYNDROMES; i += RS_WORDS * SYNDROMES) {
      powers[i] = field[i];
      if (i < FIELD - 1) logs[field[i]] = i;
    }
  });
  g.parallel_for_work_item(range<2>(RS_WORDS, RS_BYTES), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), i = it.get_logical_local_id(1);
    if (first + y < n) words[y][i] = in[(first + y) * RS_BYTES + i];
  });
  g.parallel_for_work_item([&](h_item<2> it) {
    int y = it.get_local_id(0), root = it.get_local_id(1);
    if (first + y < n) out[(first + y) * SYNDROMES + root] = syndrome_of(words[y], powers, logs, root);
  });
} END

#ifdef ND_RANGE
ND_RANGE(reedsolomon, 2, const unsigned char *in, const unsigned char *field, size_t n, unsigned char *out) {
  local_accessor<unsigned char, 2> words({RS_WORDS, RS_BYTES}, h);
  local_accessor<unsigned char> powers(FIELD + SYNDROMES, h), logs(FIELD, h);
  h.parallel_for<reedsolomon_nd>(items, [=](nd_item<2> it) {
    int y = it.get_local_id(0), root = it.get_local_id(1);
    size_t word = it.get_global_id(0);
    for (int i = y * SYNDROMES + root; i < FIELD + SYNDROMES; i += RS_WORDS * SYNDROMES) {
      unsigned char power = powers[i] = field[i];
      if (i < FIELD - 1) logs[power] = i;
    }
    if (word < n)
      for (int i = root; i < RS_BYTES; i += SYNDROMES) words[y][i] = in[word * RS_BYTES + i];
    it.barrier(local_fence);
    if (word < n) out[word * SYNDROMES + root] = syndrome_of(&words[y][0], &powers[0], &logs[0], root);
  });
}
#endif
