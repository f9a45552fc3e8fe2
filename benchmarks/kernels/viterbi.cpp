// The cheapest path through a hidden Markov model of 48 states, for each group's bytes, by Viterbi's dynamic programme.
#include "common.hpp"

constexpr int STATES = 48, LONGEST_PATH = 64;  // `length` is at most LONGEST_PATH

struct Arrival { float cost; int from; };

// Of equally cheap predecessors, the first wins.
template <class Costs> Arrival cheapest_arrival(const Costs &costs, const float *moves, int state) {
  Arrival best{costs[0] + moves[state], 0};
  for (int from = 1; from < STATES; ++from) {
    float cost = costs[from] + moves[from * STATES + state];
    if (cost < best.cost) best = {cost, from};
  }
  return best;
}

template <class Costs, class Table>
void trace_back(const Costs &costs, const Table &came_from, size_t length, unsigned char *path) {
  int state = 0;
  for (int other = 1; other < STATES; ++other)
    if (costs[other] < costs[state]) state = other;
  for (size_t t = length - 1; t > 0; --t) path[t] = state, state = came_from[t][state];
  path[0] = state;
}

HIERARCHICAL(viterbi, 1, const unsigned char *in, const float *moves, const float *emissions, size_t length,
             unsigned char *out) {
  float costs[2][STATES];
  unsigned char came_from[LONGEST_PATH][STATES];
  size_t first = g.get_group_id(0) * length;
  g.parallel_for_work_item([&](h_item<1> it) {
    int state = it.get_local_id(0);
    costs[0][state] = emissions[in[first] * STATES + state];
  });
  for (size_t t = 1; t < length; ++t) {
    int symbol = in[first + t];
    g.parallel_for_work_item([&](h_item<1> it) {
      int state = it.get_local_id(0);
      Arrival best = cheapest_arrival(costs[(t - 1) % 2], moves, state);
      costs[t % 2][state] = best.cost + emissions[symbol * STATES + state];
      came_from[t][state] = best.from;
    });
  }
  trace_back(costs[(length - 1) % 2], came_from, length, out + first);
} END

#ifdef ND_RANGE
ND_RANGE(viterbi, 1, const unsigned char *in, const float *moves, const float *emissions, size_t length,
         unsigned char *out) {
  local_accessor<float, 2> costs({2, STATES}, h);
  local_accessor<unsigned char, 2> came_from({LONGEST_PATH, STATES}, h);
  h.parallel_for<viterbi_nd>(items, [=](nd_item<1> it) {
    int state = it.get_local_id(0);
    size_t first = it.get_group(0) * length;
    costs[0][state] = emissions[in[first] * STATES + state];
    it.barrier(local_fence);
    for (size_t t = 1; t < length; ++t) {
      Arrival best = cheapest_arrival(&costs[(t - 1) % 2][0], moves, state);
      costs[t % 2][state] = best.cost + emissions[in[first + t] * STATES + state];
      came_from[t][state] = best.from;
      it.barrier(local_fence);
    }
    if (state == 0) trace_back(&costs[(length - 1) % 2][0], came_from, length, out + first);
  });
}
#endif
