// The hand-written OpenCL C twins: the algorithm, parameters and launch of each kernel's nd_range form.
// SYCL's last dimension is OpenCL's first. Devices differ in whether int or size_t is the faster type for an index
// within a group, so the benchmark builds this file with each as INDEX, and counts the faster for each kernel.
#define L 256
#define T 16
#define KERNEL(x, y) kernel __attribute__((reqd_work_group_size(x, y, 1))) void
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

KERNEL(L, 1) saxpy(global const float *x, global const float *y, global float *out) {
  size_t i = get_global_id(0);
  out[i] = 2 * x[i] + y[i];
}

KERNEL(L, 1) reduce(global const float *in, global float *out) {
  local float sums[L];
  INDEX l = get_local_id(0);
  sums[l] = in[get_global_id(0)];
  for (INDEX active = L / 2; active > 0; active /= 2) {
    SYNC;
    if (l < active) sums[l] += sums[l + active];
  }
  if (l == 0) out[get_group_id(0)] = sums[0];
}

KERNEL(L, 1) scan(global const int *in, global int *out) {
  local int sums[L];
  INDEX l = get_local_id(0);
  sums[l] = in[get_global_id(0)];
  for (INDEX distance = 1; distance < L; distance *= 2) {
    SYNC;
    int left = l >= distance ? sums[l - distance] : 0;
    SYNC;
    sums[l] += left;
  }
  out[get_global_id(0)] = sums[l];
}

KERNEL(T, T) matmul(global const float *a, global const float *b, ulong n, global float *out) {
  local float tile_a[T][T], tile_b[T][T];
  INDEX y = get_local_id(1), x = get_local_id(0);
  float sum = 0;
  for (size_t k = 0; k < n; k += T) {
    tile_a[y][x] = a[get_global_id(1) * n + k + x];
    tile_b[y][x] = b[(k + y) * n + get_global_id(0)];
    SYNC;
    for (INDEX j = 0; j < T; ++j) sum += tile_a[y][j] * tile_b[j][x];
    SYNC;
  }
  out[get_global_id(1) * n + get_global_id(0)] = sum;
}

KERNEL(T, T) transpose(global const float *in, ulong n, global float *out) {
  local float tile[T][T + 1];
  INDEX y = get_local_id(1), x = get_local_id(0);
  size_t top = get_group_id(1) * T, left = get_group_id(0) * T;
  tile[y][x] = in[(top + y) * n + left + x];
  SYNC;
  out[(left + y) * n + top + x] = tile[x][y];
}

KERNEL(T, T) stencil(global const float *in, ulong pitch, ulong n, global float *out) {
  local float tile[T + 2][T + 2];
  global const float *corner = in + get_group_id(1) * T * pitch + get_group_id(0) * T;
  for (INDEX row = get_local_id(1); row < T + 2; row += T)
    for (INDEX column = get_local_id(0); column < T + 2; column += T) tile[row][column] = corner[row * pitch + column];
  SYNC;
  INDEX y = get_local_id(1) + 1, x = get_local_id(0) + 1;
  out[get_global_id(1) * n + get_global_id(0)] =
      tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x] - 4 * tile[y][x];
}

KERNEL(L, 1) histogram(global const int *in, ulong chunk, global int *out) {
  local int bins[L];
  INDEX l = get_local_id(0);
  global const int *values = in + get_group_id(0) * chunk;
  bins[l] = 0;
  SYNC;
  for (size_t i = l; i < chunk; i += L) atomic_inc(&bins[values[i]]);
  SYNC;
  out[get_global_id(0)] = bins[l];
}

#define W 32
KERNEL(W, 1) spmv(global const int *starts, global const int *columns, global const float *values,
                  global const float *x, global float *out) {
  local float partial[W];
  size_t row = get_group_id(0);
  int l = get_local_id(0);
  float sum = 0;
  for (int i = starts[row] + l, end = starts[row + 1]; i < end; i += W) sum += values[i] * x[columns[i]];
  partial[l] = sum;
  SYNC;
  if (l != 0) return;
  float total = 0;
  for (INDEX k = 0; k < W; ++k) total += partial[k];
  out[row] = total;
}

#define BODIES 128
KERNEL(BODIES, 1) nbody(global const float4 *bodies, ulong n, global float *out) {
  local float4 tile[BODIES];
  size_t i = get_global_id(0);
  INDEX l = get_local_id(0);
  float4 self = bodies[i];
  float x = 0, y = 0, z = 0;
  for (size_t first = 0; first < n; first += BODIES) {
    tile[l] = bodies[first + l];
    SYNC;
    for (INDEX j = 0; j < BODIES; ++j) {
      float dx = tile[j].x - self.x, dy = tile[j].y - self.y, dz = tile[j].z - self.z;
      float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      float strength = tile[j].w * inverse * inverse * inverse;
      x += dx * strength, y += dy * strength, z += dz * strength;
    }
    SYNC;
  }
  out[3 * i] = x, out[3 * i + 1] = y, out[3 * i + 2] = z;
}

#define TAPS 5
#define HALO (T + TAPS - 1)
KERNEL(T, T) convolution(global const float *in, global const float *weights, ulong n, global float *out) {
  local float tile[HALO][HALO];
  INDEX y = get_local_id(1), x = get_local_id(0);
  size_t pitch = n + TAPS - 1;
  global const float *corner = in + get_group_id(1) * T * pitch + get_group_id(0) * T;
  for (INDEX row = y; row < HALO; row += T)
    for (INDEX column = x; column < HALO; column += T) tile[row][column] = corner[row * pitch + column];
  SYNC;
  float sum = 0;
  for (INDEX dy = 0; dy < TAPS; ++dy)
    for (INDEX dx = 0; dx < TAPS; ++dx) sum += weights[dy * TAPS + dx] * tile[y + dy][x + dx];
  out[get_global_id(1) * n + get_global_id(0)] = sum;
}

#define CENTRES 16
#define FEATURES 8
KERNEL(L, 1) kmeans(global const float *points, global const float *centres, ulong n, global int *out) {
  local float cached[CENTRES * FEATURES];
  size_t i = get_global_id(0);
  INDEX l = get_local_id(0);
  if (l < CENTRES * FEATURES) cached[l] = centres[l];
  SYNC;
  float point[FEATURES], least = 1e30f;
  for (int f = 0; f < FEATURES; ++f) point[f] = points[f * n + i];
  int nearest = 0;
  for (int c = 0; c < CENTRES; ++c) {
    float distance = 0;
    for (int f = 0; f < FEATURES; ++f) {
      float difference = point[f] - cached[c * FEATURES + f];
      distance += difference * difference;
    }
    if (distance < least) least = distance, nearest = c;
  }
  out[i] = nearest;
}

KERNEL(L, 1) bitonic(global const int *in, global int *out) {
  local int keys[2 * L];
  INDEX l = get_local_id(0);
  size_t i = get_group_id(0) * 2 * L + l;
  keys[l] = in[i], keys[l + L] = in[i + L];
  for (INDEX run = 2; run <= 2 * L; run *= 2)
    for (INDEX stride = run / 2; stride > 0; stride /= 2) {
      SYNC;
      INDEX low = 2 * l - (l & (stride - 1));
      int a = keys[low], b = keys[low + stride];
      bool ascending = (low & run) == 0;
      keys[low] = (a < b) == ascending ? a : b;
      keys[low + stride] = (a < b) == ascending ? b : a;
    }
  SYNC;
  out[i] = keys[l], out[i + L] = keys[l + L];
}

#define LETTERS 64
KERNEL(LETTERS, 1) levenshtein(global const int *a, global const int *b, global int *out) {
  local int second[LETTERS], diagonals[3][LETTERS + 1];
  int i = get_local_id(0) + 1, letter = a[get_global_id(0)];
  second[i - 1] = b[get_global_id(0)];
  for (int d = 1; d <= 2 * LETTERS; ++d) {
    int now = d % 3, last = (d + 2) % 3, before = (d + 1) % 3, j = d - i;
    if (i == 1) diagonals[last][0] = d - 1;
    if (j == 0) diagonals[now][i] = i;
    if (j >= 1 && j <= LETTERS) {
      int replace = diagonals[before][i - 1] + (letter != second[j - 1]);
      diagonals[now][i] = min(replace, min(diagonals[last][i - 1], diagonals[last][i]) + 1);
    }
    SYNC;
  }
  if (i == 1) out[get_group_id(0)] = diagonals[2 * LETTERS % 3][LETTERS];
}

KERNEL(L, 1) layernorm(global const float *in, global const float *gain, global const float *bias, ulong width,
                       global float *out) {
  local float sums[L], squares[L];
  INDEX l = get_local_id(0);
  size_t row = get_group_id(0) * width;
  float sum = 0, square = 0;
  for (size_t i = l; i < width; i += L) sum += in[row + i], square += in[row + i] * in[row + i];
  sums[l] = sum, squares[l] = square;
  SYNC;
  for (INDEX active = L / 2; active > 0; active /= 2) {
    if (l < active) sums[l] += sums[l + active], squares[l] += squares[l + active];
    SYNC;
  }
  float mean = sums[0] / width, scale = rsqrt(squares[0] / width - mean * mean + 1e-5f);
  for (size_t i = l; i < width; i += L) out[row + i] = (in[row + i] - mean) * scale * gain[i] + bias[i];
}
