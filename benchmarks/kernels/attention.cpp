// Causal attention with a running softmax, an item a query and a tile of keys at a time. The last tile is partly empty.
#include "common.hpp"

constexpr size_t TOKENS = 64, HEAD = 16;
constexpr float HEAD_SCALE = 0.25f;  // the inverse square root of HEAD

struct Attender { float query[HEAD], mix[HEAD], peak, total; };

inline Attender attender_for(const float *query) {
  Attender self;
  for (size_t d = 0; d < HEAD; ++d) self.query[d] = query[d] * HEAD_SCALE, self.mix[d] = 0;
  self.peak = -1e30f, self.total = 0;
  return self;
}

template <class Tile> void attend(Attender &self, const Tile &keys, const Tile &values, size_t count) {
  for (size_t j = 0; j < count; ++j) {
    float score = 0;
    for (size_t d = 0; d < HEAD; ++d) score += self.query[d] * keys[j * HEAD + d];
    float peak = sycl::fmax(self.peak, score), fade = sycl::exp(self.peak - peak), weight = sycl::exp(score - peak);
    for (size_t d = 0; d < HEAD; ++d) self.mix[d] = self.mix[d] * fade + weight * values[j * HEAD + d];
    self.peak = peak, self.total = self.total * fade + weight;
  }
}

HIERARCHICAL(attention, 1, const float *queries, const float *keys, const float *values, size_t n, float *out) {
  float key_tile[TOKENS * HEAD], value_tile[TOKENS * HEAD];
  private_memory<Attender> self(g);
  g.parallel_for_work_item([&](h_item<1> it) {
    if (it.get_global_id(0) < n) self(it) = attender_for(queries + it.get_global_id(0) * HEAD);
  });
  for (size_t first = 0; first <= g.get_group_id(0) * TOKENS; first += TOKENS) {
    g.parallel_for_work_item(range<1>(sycl::min(TOKENS, n - first) * HEAD), [&](h_item<1> it) {
      size_t k = it.get_logical_local_id(0);
      key_tile[k] = keys[first * HEAD + k], value_tile[k] = values[first * HEAD + k];
    });
    g.parallel_for_work_item([&](h_item<1> it) {
      size_t i = it.get_global_id(0);
      if (i < n) attend(self(it), key_tile, value_tile, sycl::min(TOKENS, i + 1 - first));
    });
  }
  g.parallel_for_work_item([&](h_item<1> it) {
    size_t i = it.get_global_id(0);
    if (i >= n) return;
    for (size_t d = 0; d < HEAD; ++d) out[i * HEAD + d] = self(it).mix[d] / self(it).total;
  });
} END

#ifdef ND_RANGE
ND_RANGE(attention, 1, const float *queries, const float *keys, const float *values, size_t n, float *out) {
  local_accessor<float> key_tile(TOKENS * HEAD, h), value_tile(TOKENS * HEAD, h);
  h.parallel_for<attention_nd>(items, [=](nd_item<1> it) {
    size_t l = it.get_local_id(0), i = it.get_global_id(0);
    Attender self = attender_for(queries + sycl::min(i, n - 1) * HEAD);
    for (size_t first = 0; first <= it.get_group(0) * TOKENS; first += TOKENS) {
      for (size_t k = l, end = sycl::min(TOKENS, n - first) * HEAD; k < end; k += TOKENS)
        key_tile[k] = keys[first * HEAD + k], value_tile[k] = values[first * HEAD + k];
      it.barrier(local_fence);
      if (i < n) attend(self, key_tile, value_tile, sycl::min(TOKENS, i + 1 - first));
      it.barrier(local_fence);
    }
    if (i >= n) return;
    for (size_t d = 0; d < HEAD; ++d) out[i * HEAD + d] = self.mix[d] / self.total;
  });
}
#endif
