// Which symbols of a grammar derive each prefix of a sentence of 24 words, by CYK parsing. A set of symbols is a mask.
#include "common.hpp"

constexpr int SENTENCE = 24, PRODUCTIONS = 8;

// The symbols for `length` words from `start`. A rule is three masks: its parent, left child and right child.
template <class Chart> int symbols_over(const Chart &chart, const int *rules, int start, int length) {
  int symbols = 0;
  for (int split = 1; split < length; ++split) {
    int left = chart[split - 1][start], right = chart[length - split - 1][start + split];
    for (int r = 0; r < PRODUCTIONS; ++r)
      symbols |= (left & rules[3 * r + 1]) && (right & rules[3 * r + 2]) ? rules[3 * r] : 0;
  }
  return symbols;
}

HIERARCHICAL(cyk, 1, const int *words, const int *grammar, int *out) {
  int chart[SENTENCE][SENTENCE], rules[3 * PRODUCTIONS];
  g.parallel_for_work_item(range<1>(3 * PRODUCTIONS), [&](h_item<1> it) {
    rules[it.get_logical_local_id(0)] = grammar[it.get_logical_local_id(0)];
  });
  g.parallel_for_work_item([&](h_item<1> it) { chart[0][it.get_local_id(0)] = words[it.get_global_id(0)]; });
  for (int length = 2; length <= SENTENCE; ++length)
    g.parallel_for_work_item(range<1>(SENTENCE - length + 1), [&](h_item<1> it) {
      int start = it.get_logical_local_id(0);
      chart[length - 1][start] = symbols_over(chart, rules, start, length);
    });
  g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] = chart[it.get_local_id(0)][0]; });
} END

#ifdef ND_RANGE
ND_RANGE(cyk, 1, const int *words, const int *grammar, int *out) {
  static_assert(3 * PRODUCTIONS <= SENTENCE);
  local_accessor<int, 2> chart({SENTENCE, SENTENCE}, h);
  local_accessor<int> rules(3 * PRODUCTIONS, h);
  h.parallel_for<cyk_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    if (l < 3 * PRODUCTIONS) rules[l] = grammar[l];
    chart[0][l] = words[it.get_global_id(0)];
    for (int length = 2; length <= SENTENCE; ++length) {
      it.barrier(local_fence);
      if (l + length <= SENTENCE) chart[length - 1][l] = symbols_over(chart, &rules[0], l, length);
    }
    it.barrier(local_fence);
    out[it.get_global_id(0)] = chart[l][0];
  });
}
#endif
