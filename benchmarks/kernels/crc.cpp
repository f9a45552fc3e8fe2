// The CRC-32 of each record of bytes, by a table that each group builds. The last group is partly empty.
#include "common.hpp"

inline unsigned crc_of_byte(unsigned byte) {
  for (int bit = 0; bit < 8; ++bit) byte = byte & 1 ? byte >> 1 ^ 0xedb88320 : byte >> 1;
  return byte;
}

template <class Table> unsigned crc_of_record(const Table &table, const unsigned char *record, size_t width) {
  unsigned state = ~0u;
  for (size_t k = 0; k < width; ++k) state = table[(state ^ record[k]) & 255] ^ state >> 8;
  return ~state;
}

HIERARCHICAL(crc, 1, const unsigned char *in, size_t width, size_t n, unsigned *out) {
  unsigned table[L];
  g.parallel_for_work_item([&](h_item<1> it) { table[it.get_local_id(0)] = crc_of_byte(it.get_local_id(0)); });
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t i = it.get_global_id(0);
    if (i < n) out[i] = crc_of_record(table, in + i * width, width);
  });
} END

#ifdef ND_RANGE
ND_RANGE(crc, 1, const unsigned char *in, size_t width, size_t n, unsigned *out) {
  local_accessor<unsigned> table(L, h);
  h.parallel_for<crc_nd>(items, [=](nd_item<1> it) {
    size_t i = it.get_global_id(0), l = it.get_local_id(0);
    table[l] = crc_of_byte(l);
    it.barrier(local_fence);
    if (i < n) out[i] = crc_of_record(table, in + i * width, width);
  });
}
#endif
