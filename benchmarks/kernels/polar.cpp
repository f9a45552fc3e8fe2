// A polar encoder, by XOR butterflies: 512 bytes from each message, as eight codewords side by side.
#include "common.hpp"

constexpr int CODE_LENGTH = 512, CODE_PAIRS = CODE_LENGTH / 2;

// A frozen channel has the slot -1.
inline unsigned char channel_input(const unsigned char *message, int slot) { return slot < 0 ? 0 : message[slot]; }

HIERARCHICAL(polar, 1, const unsigned char *in, const int *slots, size_t length, unsigned char *out) {
  unsigned char code[CODE_LENGTH];
  size_t block = g.get_group_id(0);
  g.parallel_for_work_item(range<1>(CODE_LENGTH), [&](h_item<1> it) {
    size_t i = it.get_logical_local_id(0);
    code[i] = channel_input(in + block * length, slots[i]);
  });
  for (int span = 1; span < CODE_LENGTH; span *= 2)
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0), a = 2 * l - (l & (span - 1));
      code[a] ^= code[a + span];
    });
  g.parallel_for_work_item(range<1>(CODE_LENGTH), [&](h_item<1> it) {
    size_t i = it.get_logical_local_id(0);
    out[block * CODE_LENGTH + i] = code[i];
  });
} END

#ifdef ND_RANGE
ND_RANGE(polar, 1, const unsigned char *in, const int *slots, size_t length, unsigned char *out) {
  local_accessor<unsigned char> code(CODE_LENGTH, h);
  h.parallel_for<polar_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    size_t block = it.get_group(0);
    unsigned char odd = channel_input(in + block * length, slots[2 * l + 1]);
    code[2 * l] = channel_input(in + block * length, slots[2 * l]) ^ odd, code[2 * l + 1] = odd;
    for (int span = 2; span < CODE_PAIRS; span *= 2) {
      it.barrier(local_fence);
      int a = 2 * l - (l & (span - 1));
      code[a] ^= code[a + span];
    }
    it.barrier(local_fence);
    out[block * CODE_LENGTH + l] = code[l] ^ code[l + CODE_PAIRS];
    out[block * CODE_LENGTH + l + CODE_PAIRS] = code[l + CODE_PAIRS];
  });
}
#endif
