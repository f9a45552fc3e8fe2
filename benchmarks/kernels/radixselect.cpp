// The key of a given rank among each group's 1536 keys of 24 bits, found six bits at a time from the top.
#include "common.hpp"

constexpr int SIFTERS = 192, SIFTED = 8, DIGIT_BITS = 6, DIGIT_VALUES = 1 << DIGIT_BITS, KEY_DIGITS = 4;

using digit_count =
    atomic_ref<int, memory_order::relaxed, memory_scope::work_group, access::address_space::local_space>;

HIERARCHICAL(radixselect, 1, const unsigned *in, size_t rank, unsigned *out) {
  int counts[DIGIT_VALUES];
  const unsigned *keys = in + g.get_group_id(0) * SIFTERS * SIFTED;
  unsigned prefix = 0;
  int remaining = rank;
  for (int shift = (KEY_DIGITS - 1) * DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
    g.parallel_for_work_item(range<1>(DIGIT_VALUES), [&](h_item<1> it) { counts[it.get_logical_local_id(0)] = 0; });
    g.parallel_for_work_item([&](h_item<1> it) {
      for (int k = 0; k < SIFTED; ++k) {
        unsigned top = keys[k * SIFTERS + it.get_local_id(0)] >> shift;
        if (top / DIGIT_VALUES == prefix) digit_count(counts[top % DIGIT_VALUES]).fetch_add(1);
      }
    });
    int digit = 0;
    while (remaining >= counts[digit]) remaining -= counts[digit++];
    prefix = prefix * DIGIT_VALUES + digit;
  }
  out[g.get_group_id(0)] = prefix;
} END

#ifdef ND_RANGE
ND_RANGE(radixselect, 1, const unsigned *in, size_t rank, unsigned *out) {
  local_accessor<int, 2> counts({KEY_DIGITS, DIGIT_VALUES}, h);
  local_accessor<unsigned> found(1, h);
  h.parallel_for<radixselect_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0), remaining = rank;
    unsigned keys[SIFTED], prefix = 0;
    for (int k = 0; k < SIFTED; ++k) keys[k] = in[(it.get_group(0) * SIFTED + k) * SIFTERS + l];
    if (l < DIGIT_VALUES)
      for (int place = 0; place < KEY_DIGITS; ++place) counts[place][l] = 0;
    for (int place = KEY_DIGITS - 1; place >= 0; --place) {
      it.barrier(local_fence);
      if (place < KEY_DIGITS - 1) prefix = found[0];
      for (unsigned key : keys) {
        unsigned top = key >> place * DIGIT_BITS;
        if (top / DIGIT_VALUES == prefix) digit_count(counts[place][top % DIGIT_VALUES]).fetch_add(1);
      }
      it.barrier(local_fence);
      if (l == 0) {
        int digit = 0;
        while (remaining >= counts[place][digit]) remaining -= counts[place][digit++];
        found[0] = prefix * DIGIT_VALUES + digit;
      }
    }
    if (l == 0) out[it.get_group(0)] = found[0];
  });
}
#endif
