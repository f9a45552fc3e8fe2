// Each group sorts a 16 by 16 mesh of 16-bit keys by shearsort: the rows in alternate directions, then the columns.
#include "common.hpp"

constexpr int MESH = 16, SHEARS = 4;  // SHEARS is the logarithm of MESH

inline void put_in_order(short &low, short &high) {
  short a = low, b = high;
  low = a < b ? a : b, high = a < b ? b : a;
}

// Odd rows run from right to left.
inline int snake_column(int row, int i) { return row % 2 ? MESH - 1 - i : i; }

template <class Mesh> void exchange_in_row(Mesh &mesh, int row, int i) {
  if (i + 1 < MESH) put_in_order(mesh[row][snake_column(row, i)], mesh[row][snake_column(row, i + 1)]);
}

template <class Mesh> void exchange_in_column(Mesh &mesh, int column, int i) {
  if (i + 1 < MESH) put_in_order(mesh[i][column], mesh[i + 1][column]);
}

HIERARCHICAL(shearsort, 2, const short *in, short *out) {
  short mesh[MESH][MESH];
  size_t first = g.get_group_id(1) * MESH * MESH;
  g.parallel_for_work_item(range<2>(MESH, MESH), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    mesh[y][x] = in[first + y * MESH + x];
  });
  for (int shear = 0; shear <= SHEARS; ++shear) {
    for (int phase = 0; phase < MESH; ++phase)
      g.parallel_for_work_item([&](h_item<2> it) {
        exchange_in_row(mesh, it.get_local_id(1), 2 * it.get_local_id(0) + phase % 2);
      });
    if (shear == SHEARS) break;
    for (int phase = 0; phase < MESH; ++phase)
      g.parallel_for_work_item([&](h_item<2> it) {
        exchange_in_column(mesh, it.get_local_id(1), 2 * it.get_local_id(0) + phase % 2);
      });
  }
  g.parallel_for_work_item(range<2>(MESH, MESH), [&](h_item<2> it) {
    int y = it.get_logical_local_id(0), x = it.get_logical_local_id(1);
    out[first + y * MESH + x] = mesh[y][snake_column(y, x)];
  });
} END

#ifdef ND_RANGE
ND_RANGE(shearsort, 2, const short *in, short *out) {
  local_accessor<short, 2> mesh({MESH, MESH}, h);
  h.parallel_for<shearsort_nd>(items, [=](nd_item<2> it) {
    int pair = it.get_local_id(0), line = it.get_local_id(1);
    size_t first = it.get_group(1) * MESH * MESH;
    for (int y = pair; y < MESH; y += MESH / 2) mesh[y][line] = in[first + y * MESH + line];
    it.barrier(local_fence);
    for (int shear = 0; shear <= SHEARS; ++shear) {
      for (int phase = 0; phase < MESH; ++phase) {
        exchange_in_row(mesh, line, 2 * pair + phase % 2);
        it.barrier(local_fence);
      }
      if (shear == SHEARS) break;
      for (int phase = 0; phase < MESH; ++phase) {
        exchange_in_column(mesh, line, 2 * pair + phase % 2);
        it.barrier(local_fence);
      }
    }
    for (int y = pair; y < MESH; y += MESH / 2) out[first + y * MESH + line] = mesh[y][snake_column(y, line)];
  });
}
#endif
