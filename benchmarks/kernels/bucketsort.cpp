// Sorts each group's 512 keys from [0, 1): the items deal them into buckets, and each sorts one bucket by insertion.
#include "common.hpp"

constexpr int BUCKETS = 128, DEALT = 4, DECK = BUCKETS * DEALT;

using bucket_count =
    atomic_ref<int, memory_order::relaxed, memory_scope::work_group, access::address_space::local_space>;

struct Hand { float keys[DEALT]; int places[DEALT]; };  // a place counts from the start of the key's bucket

inline int bucket_of(float key) { return int(key * BUCKETS); }

inline void insertion_sort(float *keys, int count) {
  for (int i = 1; i < count; ++i) {
    float key = keys[i];
    int j = i;
    for (; j > 0 && keys[j - 1] > key; --j) keys[j] = keys[j - 1];
    keys[j] = key;
  }
}

HIERARCHICAL(bucketsort, 1, const float *in, float *out) {
  int sizes[BUCKETS], ends[2][BUCKETS];
  float deck[DECK];
  private_memory<Hand> hand(g);
  size_t first = g.get_group_id(0) * DECK;
  g.parallel_for_work_item([&](h_item<1> it) { sizes[it.get_local_id(0)] = 0; });
  g.parallel_for_work_item([&](h_item<1> it) {
    for (int k = 0; k < DEALT; ++k) {
      float key = hand(it).keys[k] = in[first + k * BUCKETS + it.get_local_id(0)];
      hand(it).places[k] = bucket_count(sizes[bucket_of(key)]).fetch_add(1);
    }
  });
  g.parallel_for_work_item([&](h_item<1> it) { ends[0][it.get_local_id(0)] = sizes[it.get_local_id(0)]; });
  int now = 0;
  for (int distance = 1; distance < BUCKETS; distance *= 2, now = 1 - now)
    g.parallel_for_work_item([&](h_item<1> it) {
      int l = it.get_local_id(0);
      ends[1 - now][l] = ends[now][l] + (l >= distance ? ends[now][l - distance] : 0);
    });
  g.parallel_for_work_item([&](h_item<1> it) {
    for (int k = 0; k < DEALT; ++k) {
      int bucket = bucket_of(hand(it).keys[k]);
      deck[ends[now][bucket] - sizes[bucket] + hand(it).places[k]] = hand(it).keys[k];
    }
  });
  g.parallel_for_work_item([&](h_item<1> it) {
    int l = it.get_local_id(0);
    insertion_sort(deck + ends[now][l] - sizes[l], sizes[l]);
  });
  g.parallel_for_work_item(range<1>(DECK), [&](h_item<1> it) {
    out[first + it.get_logical_local_id(0)] = deck[it.get_logical_local_id(0)];
  });
} END

#ifdef ND_RANGE
ND_RANGE(bucketsort, 1, const float *in, float *out) {
  local_accessor<int> sizes(BUCKETS, h), starts(BUCKETS, h);
  local_accessor<int, 2> ends({2, BUCKETS}, h);
  local_accessor<float> deck(DECK, h);
  h.parallel_for<bucketsort_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0);
    size_t first = it.get_group(0) * DECK;
    sizes[l] = 0;
    it.barrier(local_fence);
    Hand hand;
    for (int k = 0; k < DEALT; ++k) {
      hand.keys[k] = in[first + k * BUCKETS + l];
      hand.places[k] = bucket_count(sizes[bucket_of(hand.keys[k])]).fetch_add(1);
    }
    it.barrier(local_fence);
    int size = sizes[l], end = size;
    for (int distance = 1, now = 0; distance < BUCKETS; distance *= 2, now = 1 - now) {
      ends[now][l] = end;
      it.barrier(local_fence);
      if (l >= distance) end += ends[now][l - distance];
    }
    starts[l] = end - size;
    it.barrier(local_fence);
    for (int k = 0; k < DEALT; ++k) deck[starts[bucket_of(hand.keys[k])] + hand.places[k]] = hand.keys[k];
    it.barrier(local_fence);
    insertion_sort(&deck[0] + end - size, size);
    it.barrier(local_fence);
    for (int k = 0; k < DEALT; ++k) out[first + k * BUCKETS + l] = deck[k * BUCKETS + l];
  });
}
#endif
