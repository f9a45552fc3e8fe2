// Decodes valid UTF-8, L bytes a group: a leading byte finds its place by a prefix sum. The last group is partly empty.
#include "common.hpp"

constexpr size_t TRAILING = 3;  // the most bytes by which a character can run into the next group
constexpr unsigned char CONTINUATION = 0x80;

inline bool leads_character(unsigned char byte) { return (byte & 0xc0) != CONTINUATION; }

template <class Bytes> int code_point_at(const Bytes &bytes, size_t at) {
  int lead = bytes[at];
  if (lead < 0x80) return lead;
  int more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3, point = lead & (0x3f >> more);
  for (int k = 1; k <= more; ++k) point = point << 6 | (bytes[at + k] & 0x3f);
  return point;
}

HIERARCHICAL(utf8, 1, const unsigned char *in, const int *starts, size_t n, int *out) {
  unsigned char bytes[L + TRAILING];
  int counts[2][L];
  size_t first = g.get_group_id(0) * L;
  g.parallel_for_work_item(range<1>(L + TRAILING), [&](h_item<1> it) {
    size_t i = it.get_logical_local_id(0);
    bytes[i] = first + i < n ? in[first + i] : CONTINUATION;
  });
  g.parallel_for_work_item([&](h_item<1> it) {
    counts[0][it.get_local_id(0)] = leads_character(bytes[it.get_local_id(0)]);
  });
  int now = 0;
  for (size_t distance = 1; distance < L; distance *= 2, now = 1 - now)
    g.parallel_for_work_item([&](h_item<1> it) {
      size_t l = it.get_local_id(0);
      counts[1 - now][l] = counts[now][l] + (l >= distance ? counts[now][l - distance] : 0);
    });
  int *points = out + starts[g.get_group_id(0)];
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t l = it.get_local_id(0);
    if (leads_character(bytes[l])) points[counts[now][l] - 1] = code_point_at(bytes, l);
  });
} END

#ifdef ND_RANGE
ND_RANGE(utf8, 1, const unsigned char *in, const int *starts, size_t n, int *out) {
  local_accessor<unsigned char> bytes(L + TRAILING, h);
  local_accessor<int, 2> counts({2, L}, h);
  h.parallel_for<utf8_nd>(items, [=](nd_item<1> it) {
    size_t l = it.get_local_id(0), i = it.get_global_id(0);
    bool leads = leads_character(bytes[l] = i < n ? in[i] : CONTINUATION);
    if (l < TRAILING && i + L < n) bytes[l + L] = in[i + L];
    int count = leads, now = 0;
    for (size_t distance = 1; distance < L; distance *= 2, now = 1 - now) {
      counts[now][l] = count;
      it.barrier(local_fence);
      if (l >= distance) count += counts[now][l - distance];
    }
    if (leads) out[starts[it.get_group(0)] + count - 1] = code_point_at(bytes, l);
  });
}
#endif
