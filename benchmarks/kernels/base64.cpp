// Base64: each of 160 items turns three bytes into four letters. The bytes and the alphabet are in group memory.
#include "common.hpp"

constexpr int ENCODERS = 160, PLAIN_BYTES = 3 * ENCODERS, SEXTETS = 64;

inline void encode_three(const unsigned char *bytes, const unsigned char *letters, unsigned char *text) {
  unsigned bits = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
  for (int k = 0; k < 4; ++k) text[k] = letters[(bits >> (18 - 6 * k)) % SEXTETS];
}

HIERARCHICAL(base64, 1, const unsigned char *in, const unsigned char *alphabet, unsigned char *out) {
  unsigned char bytes[PLAIN_BYTES], letters[SEXTETS];
  const unsigned char *plain = in + g.get_group_id(0) * PLAIN_BYTES;
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    if (l < SEXTETS) letters[l] = alphabet[l];
    for (int k = 0; k < 3; ++k) bytes[k * ENCODERS + l] = plain[k * ENCODERS + l];
  });
  g.parallel_for_work_item([&](h_item<1> it) {
    encode_three(bytes + 3 * it.get_local_id(0), letters, out + 4 * it.get_global_id(0));
  });
} END

#ifdef ND_RANGE
ND_RANGE(base64, 1, const unsigned char *in, const unsigned char *alphabet, unsigned char *out) {
  local_accessor<unsigned char> bytes(PLAIN_BYTES, h), letters(SEXTETS, h);
  h.parallel_for<base64_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    const unsigned char *plain = in + it.get_group(0) * PLAIN_BYTES;
    if (l < SEXTETS) letters[l] = alphabet[l];
    for (int k = 0; k < 3; ++k) bytes[k * ENCODERS + l] = plain[k * ENCODERS + l];
    it.barrier(local_fence);
    encode_three(&bytes[3 * l], &letters[0], out + 4 * it.get_global_id(0));
  });
}
#endif
