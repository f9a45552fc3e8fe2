// Non-maximum suppression: which of a picture's boxes, best first, stay. Each picture has its own number, up to 200.
#include "common.hpp"

constexpr int INSPECTORS = 96, MOST_BOXES = 200;

struct Box { float left, top, right, bottom; };

inline Box box_at(const float *in, size_t i) { return {in[4 * i], in[4 * i + 1], in[4 * i + 2], in[4 * i + 3]}; }

inline float area_of(const Box &box) { return (box.right - box.left) * (box.bottom - box.top); }

// Whether the intersection is more than a third of the union.
inline bool boxes_clash(const Box &a, const Box &b) {
  float width = sycl::fmax(sycl::fmin(a.right, b.right) - sycl::fmax(a.left, b.left), 0.0f);
  float height = sycl::fmax(sycl::fmin(a.bottom, b.bottom) - sycl::fmax(a.top, b.top), 0.0f);
  return 4 * width * height > area_of(a) + area_of(b);
}

HIERARCHICAL(suppress, 1, const float *in, const int *starts, unsigned char *out) {
  Box boxes[MOST_BOXES];
  bool kept[MOST_BOXES];
  int first = starts[g.get_group_id(0)], count = starts[g.get_group_id(0) + 1] - first;
  g.parallel_for_work_item(range<1>(count), [&](h_item<1> it) {
    size_t i = it.get_logical_local_id(0);
    boxes[i] = box_at(in, first + i), kept[i] = true;
  });
  for (int best = 0; best < count - 1; ++best) {
    if (!kept[best]) continue;
    g.parallel_for_work_item([&](h_item<1> it) {
      for (int i = best + 1 + it.get_local_id(0); i < count; i += INSPECTORS)
        if (boxes_clash(boxes[best], boxes[i])) kept[i] = false;
    });
  }
  g.parallel_for_work_item(range<1>(count), [&](h_item<1> it) {
    out[first + it.get_logical_local_id(0)] = kept[it.get_logical_local_id(0)];
  });
} END

#ifdef ND_RANGE
ND_RANGE(suppress, 1, const float *in, const int *starts, unsigned char *out) {
  local_accessor<Box> boxes(MOST_BOXES, h);
  local_accessor<bool> kept(MOST_BOXES, h);
  h.parallel_for<suppress_nd>(items, [=](nd_item<1> it) {
    int l = it.get_local_id(0), first = starts[it.get_group(0)], count = starts[it.get_group(0) + 1] - first;
    for (int i = l; i < count; i += INSPECTORS) boxes[i] = box_at(in, first + i), kept[i] = true;
    it.barrier(local_fence);
    for (int best = 0; best < count - 1; ++best) {
      if (!kept[best]) continue;
      for (int i = best + 1 + l; i < count; i += INSPECTORS)
        if (boxes_clash(boxes[best], boxes[i])) kept[i] = false;
      it.barrier(local_fence);
    }
    for (int i = l; i < count; i += INSPECTORS) out[first + i] = kept[i];
  });
}
#endif
