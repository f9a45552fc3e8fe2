// Each group sorts 512 keys of 16 bits, four bits a pass, lowest first. An item counts and moves eight adjacent keys.
#include "common.hpp"

constexpr int SORTERS = 64, KEYS_EACH = 8, RADIX_KEYS = SORTERS * KEYS_EACH, RADIX = 16;

// The counters lie digit by digit, then item by item, so their prefix sums are the places of a stable sort.
inline int digit_slot(int key, int shift, int l) { return (key >> shift & (RADIX - 1)) * SORTERS + l; }

HIERARCHICAL(radixsort, 1, const unsigned short *in, unsigned short *out) {
  unsigned short keys[RADIX_KEYS];
  int counts[RADIX * SORTERS], totals[SORTERS];
  struct Hand { unsigned short keys[KEYS_EACH]; };
  private_memory<Hand> hand(g);
  size_t first = g.get_group_id(0) * RADIX_KEYS;
  g.parallel_for_work_item(range<1>(RADIX_KEYS), [&](h_item<1> it) {
    size_t i = it.get_logical_local_id(0);
    keys[i] = in[first + i];
  });
  for (int shift = 0; shift < 16; shift += 4) {
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      for (int digit = 0; digit < RADIX; ++digit) counts[digit * SORTERS + l] = 0;
      for (int k = 0; k < KEYS_EACH; ++k) {
        hand(it).keys[k] = keys[l * KEYS_EACH + k];
        ++counts[digit_slot(hand(it).keys[k], shift, l)];
      }
    });
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0), sum = 0;
      for (int i = l * RADIX; i < (l + 1) * RADIX; ++i) {
        int count = counts[i];
        counts[i] = sum, sum += count;
      }
      totals[l] = sum;
    });
    for (int i = 0, sum = 0; i < SORTERS; ++i) {
      int total = totals[i];
      totals[i] = sum, sum += total;
    }
    g.parallel_for_work_item([&](h_item<1> it) {
      for (int k = 0; k < KEYS_EACH; ++k) {
        int key = hand(it).keys[k], slot = digit_slot(key, shift, it.get_local_id(0));
        keys[totals[slot / RADIX] + counts[slot]++] = key;
      }
    });
  }
  g.parallel_for_work_item(range<1>(RADIX_KEYS), [&](h_item<1> it) {
    size_t i = it.get_logical_local_id(0);
    out[first + i] = keys[i];
  });
} END

#ifdef ND_RANGE
ND_RANGE(radixsort, 1, const unsigned short *in, unsigned short *out) {
  local_accessor<unsigned short> keys(RADIX_KEYS, h);
  local_accessor<int> counts(RADIX * SORTERS, h), totals(SORTERS, h);
  h.parallel_for<radixsort_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    size_t first = it.get_group(0) * RADIX_KEYS;
    for (int k = 0; k < KEYS_EACH; ++k) keys[k * SORTERS + l] = in[first + k * SORTERS + l];
    it.barrier(local_fence);
    for (int shift = 0; shift < 16; shift += 4) {
      unsigned short hand[KEYS_EACH];
      for (int digit = 0; digit < RADIX; ++digit) counts[digit * SORTERS + l] = 0;
      for (int k = 0; k < KEYS_EACH; ++k) {
        hand[k] = keys[l * KEYS_EACH + k];
        ++counts[digit_slot(hand[k], shift, l)];
      }
      it.barrier(local_fence);
      int sum = 0;
      for (int k = 0; k < RADIX; ++k) {
        int count = counts[l * RADIX + k];
        counts[l * RADIX + k] = sum, sum += count;
      }
      totals[l] = sum;
      it.barrier(local_fence);
      if (l == 0)
        for (int i = 0, before = 0; i < SORTERS; ++i) {
          int total = totals[i];
          totals[i] = before, before += total;
        }
      it.barrier(local_fence);
      for (int k = 0; k < KEYS_EACH; ++k) {
        int slot = digit_slot(hand[k], shift, l);
        keys[totals[slot / RADIX] + counts[slot]++] = hand[k];
      }
      it.barrier(local_fence);
    }
    for (int k = 0; k < KEYS_EACH; ++k) out[first + k * SORTERS + l] = keys[k * SORTERS + l];
  });
}
#endif
