// LZ77's search: for each byte, the longest match that starts up to 32 bytes earlier. The last group is partly empty.
#include "common.hpp"

constexpr int MATCHERS = 192, LOOKBACK = 32, LONGEST_MATCH = 18, IN_VIEW = LOOKBACK + MATCHERS + LONGEST_MATCH;

// The length times 256 plus the distance, the nearest of equals; 0 if there is no match.
inline int longest_match(const unsigned char *here, size_t before, size_t remaining) {
  int farthest = sycl::min(before, size_t(LOOKBACK)), limit = sycl::min(remaining, size_t(LONGEST_MATCH));
  int longest = 0, found = 0;
  for (int distance = 1; distance <= farthest; ++distance) {
    int length = 0;
    while (length < limit && here[length] == here[length - distance]) ++length;
    if (length > longest) longest = length, found = distance;
  }
  return longest << 8 | found;
}

HIERARCHICAL(lzmatch, 1, const unsigned char *in, size_t n, unsigned short *out) {
  unsigned char text[IN_VIEW];
  size_t first = g.get_group_id(0) * MATCHERS;
  g.parallel_for_work_item(range<1>(IN_VIEW), [&](h_item<1> it) {
    size_t i = it.get_logical_local_id(0), at = first + i - LOOKBACK;  // wraps around before the text's start
    text[i] = at < n ? in[at] : 0;
  });
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t at = it.get_global_id(0);
    if (at < n) out[at] = longest_match(&text[LOOKBACK + it.get_local_id(0)], at, n - at);
  });
} END

#ifdef ND_RANGE
ND_RANGE(lzmatch, 1, const unsigned char *in, size_t n, unsigned short *out) {
  local_accessor<unsigned char> text(IN_VIEW, h);
  h.parallel_for<lzmatch_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    size_t first = it.get_group(0) * MATCHERS, own = it.get_global_id(0);
    for (int i = l; i < IN_VIEW; i += MATCHERS) {
      size_t at = first + i - LOOKBACK;
      text[i] = at < n ? in[at] : 0;
    }
    it.barrier(local_fence);
    if (own < n) out[own] = longest_match(&text[LOOKBACK + l], own, n - own);
  });
}
#endif
