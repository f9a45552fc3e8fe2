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

#define POINTS 256
int bit_reversed(int i) {
  int reversed = 0;
#pragma unroll
  for (int bit = 1; bit < POINTS; bit *= 2) reversed = 2 * reversed + (i & bit ? 1 : 0);
  return reversed;
}

KERNEL(POINTS / 2, 1) fft(global const float2 *in, global const float2 *twiddles, global float2 *out) {
  local float re[POINTS], im[POINTS];
  INDEX l = get_local_id(0);
  size_t first = get_group_id(0) * POINTS;
  for (INDEX i = l; i < POINTS; i += POINTS / 2) {
    float2 z = in[first + i];
    re[bit_reversed(i)] = z.x, im[bit_reversed(i)] = z.y;
  }
  for (INDEX span = 1, step = POINTS / 2; span < POINTS; span *= 2, step /= 2) {
    SYNC;
    INDEX k = l & (span - 1), low = 2 * l - k, high = low + span;
    float2 w = twiddles[k * step];
    float x = w.x * re[high] - w.y * im[high], y = w.x * im[high] + w.y * re[high];
    re[high] = re[low] - x, im[high] = im[low] - y;
    re[low] += x, im[low] += y;
  }
  SYNC;
  for (INDEX i = l; i < POINTS; i += POINTS / 2) out[first + i] = (float2)(re[i], im[i]);
}

KERNEL(L, 1) haar(global const float *in, global float *out) {
  local float means[2 * L];
  INDEX l = get_local_id(0);
  size_t first = get_group_id(0) * 2 * L;
  means[l] = in[first + l], means[l + L] = in[first + l + L];
  float mean = 0;
  for (INDEX count = L; count > 0; count /= 2) {
    SYNC;
    if (l < count) {
      mean = (means[2 * l] + means[2 * l + 1]) * 0.5f;
      out[first + count + l] = (means[2 * l] - means[2 * l + 1]) * 0.5f;
    }
    SYNC;
    if (l < count) means[l] = mean;
  }
  if (l == 0) out[first] = mean;
}

#define KEYS 64
KERNEL(KEYS / 2, 1) oddeven(global const float *in, global float *out) {
  local float keys[KEYS];
  INDEX l = get_local_id(0);
  size_t at = get_group_id(0) * KEYS + l;
  keys[l] = in[at], keys[l + KEYS / 2] = in[at + KEYS / 2];
  for (INDEX phase = 0; phase < KEYS; ++phase) {
    SYNC;
    INDEX i = 2 * l + phase % 2;
    if (i + 1 < KEYS) {
      float a = keys[i], b = keys[i + 1];
      if (a > b) keys[i] = b, keys[i + 1] = a;
    }
  }
  SYNC;
  out[at] = keys[l], out[at + KEYS / 2] = keys[l + KEYS / 2];
}

#define PRECEDES(at) (l & run ? keys[other + (at)] <= key : keys[other + (at)] < key)
KERNEL(L, 1) mergesort(global const int *in, global int *out) {
  local int keys[L];
  INDEX l = get_local_id(0);
  keys[l] = in[get_global_id(0)];
  for (INDEX run = 1; run < L; run *= 2) {
    SYNC;
    int key = keys[l];
    INDEX other = (l ^ run) & -run, below = 0;
    for (INDEX step = run / 2; step > 0; step /= 2) below += PRECEDES(below + step - 1) ? step : 0;
    below += PRECEDES(below);
    SYNC;
    keys[(l & ~run) + below] = key;
  }
  SYNC;
  out[get_global_id(0)] = keys[l];
}

KERNEL(L, 1) seams(global const uchar *costs, ulong rows, global int *out) {
  local int best[2][L];
  global const uchar *grid = costs + get_group_id(0) * rows * L;
  int x = get_local_id(0), left = max(x - 1, 0), right = min(x + 1, L - 1), own = 0;
  for (INDEX row = 0; row < (INDEX)rows; ++row) {
    best[row & 1][x] = own;
    SYNC;
    own = grid[row * L + x] + min(own, min(best[row & 1][left], best[row & 1][right]));
  }
  out[get_global_id(0)] = own;
}

KERNEL(L, 1) knapsack(global const int *weights, global const int *values, ulong goods, global int *out) {
  local int best[L];
  int room = get_local_id(0), own = 0;
  weights += get_group_id(0) * goods, values += get_group_id(0) * goods;
  for (INDEX k = 0; k < (INDEX)goods; ++k) {
    int weight = weights[k], value = values[k];
    best[room] = own;
    SYNC;
    if (room >= weight) own = max(own, best[room - weight] + value);
    SYNC;
  }
  out[get_global_id(0)] = own;
}

KERNEL(T, T) floyd(global const int *in, global int *out) {
  local int lengths[T][T];
  INDEX i = get_local_id(1), j = get_local_id(0);
  size_t at = get_group_id(0) * T * T + i * T + j;
  int own = lengths[i][j] = in[at];
  for (INDEX k = 0; k < T; ++k) {
    SYNC;
    int detour = lengths[i][k] + lengths[k][j];
    if (detour < own) lengths[i][j] = own = detour;
  }
  out[at] = own;
}

int middle_of(int a, int b, int c) { return max(min(a, b), min(max(a, b), c)); }

KERNEL(T, T) median(global const uchar *in, ulong n, global uchar *out) {
  local uchar tile[T + 2][T + 2];
  int y = get_local_id(1), x = get_local_id(0), top = get_group_id(1) * T, left = get_group_id(0) * T, last = n - 1;
  for (int row = y; row < T + 2; row += T)
    for (int column = x; column < T + 2; column += T)
      tile[row][column] = in[clamp(top + row - 1, 0, last) * (INDEX)n + clamp(left + column - 1, 0, last)];
  SYNC;
  if (top + y > last || left + x > last) return;
  int lows = 0, highs = 255, middles[3];
#pragma unroll
  for (int row = 0; row < 3; ++row) {
    int a = tile[y + row][x], b = tile[y + row][x + 1], c = tile[y + row][x + 2];
    lows = max(lows, min(a, min(b, c))), highs = min(highs, max(a, max(b, c)));
    middles[row] = middle_of(a, b, c);
  }
  out[(top + y) * (INDEX)n + left + x] = middle_of(lows, middle_of(middles[0], middles[1], middles[2]), highs);
}

KERNEL(T, T) life(global const uchar *in, ulong side, global uchar *out) {
  INDEX y = get_global_id(1), x = get_global_id(0), n = side;
  if (y >= n || x >= n) return;
  global const uchar *up = in + (y ? y - 1 : n - 1) * n, *row = in + y * n, *down = in + (y + 1 < n ? y + 1 : 0) * n;
  INDEX left = x ? x - 1 : n - 1, right = x + 1 < n ? x + 1 : 0;
  int around = up[left] + up[x] + up[right] + row[left] + row[right] + down[left] + down[x] + down[right];
  out[y * n + x] = (around | row[x]) == 3;
}

#define B 8
KERNEL(B, B) dct(global const uchar *in, global const float *cosines, ulong n, global float *out) {
  local float basis[B][B], block[B][B], rows[B][B];
  INDEX y = get_local_id(1), x = get_local_id(0);
  size_t at = get_global_id(1) * n + get_global_id(0);
  basis[y][x] = cosines[y * B + x];
  block[y][x] = in[at] - 128;
  SYNC;
  float along = 0, down = 0;
  for (INDEX k = 0; k < B; ++k) along += block[y][k] * basis[k][x];
  rows[y][x] = along;
  SYNC;
  for (INDEX k = 0; k < B; ++k) down += basis[k][y] * rows[k][x];
  out[at] = down;
}

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define UNKNOWNS 128
KERNEL(UNKNOWNS, 1)
tridiagonal(global const double *lower, global const double *upper, global const double *right, global double *out) {
  local double as[UNKNOWNS], cs[UNKNOWNS], ds[UNKNOWNS];
  size_t i = get_global_id(0);
  int l = get_local_id(0);
  double a = lower[i], c = upper[i], d = right[i];
  for (int stride = 1; stride < UNKNOWNS; stride *= 2) {
    as[l] = a, cs[l] = c, ds[l] = d;
    SYNC;
    INDEX low = max(l - stride, 0), high = min(l + stride, UNKNOWNS - 1);
    double scale = 1 / (1 - a * cs[low] - c * as[high]);
    d = (d - a * ds[low] - c * ds[high]) * scale;
    a = -a * as[low] * scale, c = -c * cs[high] * scale;
    SYNC;
  }
  out[i] = d;
}

#define SEEKERS 128
KERNEL(SEEKERS, 1) argmax(global const float *in, ulong width, global int *out) {
  local float values[SEEKERS];
  local int places[SEEKERS];
  global const float *row = in + get_group_id(0) * width;
  INDEX l = get_local_id(0);
  float best = -1e30f;
  int place = 0;
  for (INDEX i = l; i < (INDEX)width; i += SEEKERS)
    if (row[i] > best) best = row[i], place = i;
  values[l] = best, places[l] = place;
  for (INDEX active = SEEKERS / 2; active > 0; active /= 2) {
    SYNC;
    if (l < active && (values[l + active] > best || (values[l + active] == best && places[l + active] < place)))
      values[l] = best = values[l + active], places[l] = place = places[l + active];
  }
  if (l == 0) out[get_group_id(0)] = place;
}

KERNEL(L, 1) blelloch(global const double *in, ulong n, global double *out) {
  local double sums[2 * L];
  INDEX l = get_local_id(0);
  size_t first = get_group_id(0) * 2 * L;
  for (INDEX i = l; i < 2 * L; i += L) sums[i] = first + i < n ? in[first + i] : 0;
  for (INDEX stride = 1, active = L; stride < L; stride *= 2, active /= 2) {
    SYNC;
    INDEX right = stride * (2 * l + 2) - 1;
    if (l < active) sums[right] += sums[right - stride];
  }
  SYNC;
  if (l == 0) sums[2 * L - 1] = 0;
  for (INDEX stride = L, active = 1; stride > 0; stride /= 2, active *= 2) {
    INDEX right = stride * (2 * l + 2) - 1;
    if (l < active) {
      double left = sums[right - stride];
      sums[right - stride] = sums[right];
      sums[right] += left;
    }
    SYNC;
  }
  for (INDEX i = l; i < 2 * L; i += L)
    if (first + i < n) out[first + i] = sums[i];
}

KERNEL(L, 1) gelu(global const float *in, ulong n, global float *out) {
  size_t i = get_global_id(0);
  if (i >= n) return;
  float x = in[i];
  out[i] = 0.5f * x * (1 + tanh(0.7978846f * (x + 0.044715f * x * x * x)));
}


#define SORTERS 64
#define KEYS_EACH 8
#define RADIX_KEYS (SORTERS * KEYS_EACH)
#define RADIX 16
KERNEL(SORTERS, 1) radixsort(global const ushort *in, global ushort *out) {
  local ushort keys[RADIX_KEYS];
  local int counts[RADIX * SORTERS], totals[SORTERS];
  INDEX l = get_local_id(0);
  size_t first = get_group_id(0) * RADIX_KEYS;
  for (INDEX k = 0; k < KEYS_EACH; ++k) keys[k * SORTERS + l] = in[first + k * SORTERS + l];
  SYNC;
  for (int shift = 0; shift < 16; shift += 4) {
    ushort hand[KEYS_EACH];
    for (INDEX digit = 0; digit < RADIX; ++digit) counts[digit * SORTERS + l] = 0;
#pragma unroll
    for (INDEX k = 0; k < KEYS_EACH; ++k) {
      hand[k] = keys[l * KEYS_EACH + k];
      ++counts[(hand[k] >> shift & (RADIX - 1)) * SORTERS + l];
    }
    SYNC;
    int sum = 0;
    for (INDEX k = 0; k < RADIX; ++k) {
      int count = counts[l * RADIX + k];
      counts[l * RADIX + k] = sum, sum += count;
    }
    totals[l] = sum;
    SYNC;
    if (l == 0)
      for (int i = 0, before = 0; i < SORTERS; ++i) {
        int total = totals[i];
        totals[i] = before, before += total;
      }
    SYNC;
#pragma unroll
    for (INDEX k = 0; k < KEYS_EACH; ++k) {
      INDEX slot = (hand[k] >> shift & (RADIX - 1)) * SORTERS + l;
      keys[totals[slot / RADIX] + counts[slot]++] = hand[k];
    }
    SYNC;
  }
  for (INDEX k = 0; k < KEYS_EACH; ++k) out[first + k * SORTERS + l] = keys[k * SORTERS + l];
}

#define LONGEST_SEGMENT 96
KERNEL(LONGEST_SEGMENT, 1) ranksort(global const int *starts, global const float *in, global float *out) {
  local float keys[LONGEST_SEGMENT];
  INDEX l = get_local_id(0), first = starts[get_group_id(0)], count = starts[get_group_id(0) + 1] - first;
  if (l < count) keys[l] = in[first + l];
  SYNC;
  if (l >= count) return;
  float key = keys[l];
  int place = 0;
  for (INDEX j = 0; j < count; ++j) place += keys[j] < key || (keys[j] == key && j < l);
  out[first + place] = key;
}

#define MODULUS 12289u
KERNEL(L, 1) ntt(global const uint *in, global const uint *roots, global uint *out) {
  local uint residues[2 * L];
  INDEX l = get_local_id(0);
  size_t at = get_group_id(0) * 2 * L + l;
  residues[l] = in[at], residues[l + L] = in[at + L];
  for (INDEX span = L; span > 0; span /= 2) {
    INDEX k = l & (span - 1), low = 2 * l - k;
    uint a = residues[low], b = residues[low + span];
    residues[low] = a + b >= MODULUS ? a + b - MODULUS : a + b;
    residues[low + span] = (a + MODULUS - b) * roots[span + k] % MODULUS;
    SYNC;
  }
  out[at] = residues[l], out[at + L] = residues[l + L];
}

#define SAMPLES (4 * L)
KERNEL(L, 1) walsh(global const float *in, global float *out) {
  local float samples[SAMPLES];
  INDEX l = get_local_id(0);
  size_t first = get_group_id(0) * SAMPLES;
  for (INDEX k = 0; k < SAMPLES; k += L) samples[k + l] = in[first + k + l];
  for (INDEX stride = SAMPLES / 4; stride > 0; stride /= 4) {
    INDEX k = l & (stride - 1), i = 4 * (l - k) + k;
    float a = samples[i], b = samples[i + stride], c = samples[i + 2 * stride], d = samples[i + 3 * stride];
    samples[i] = (a + b) + (c + d);
    samples[i + stride] = (a - b) + (c - d);
    samples[i + 2 * stride] = (a + b) - (c + d);
    samples[i + 3 * stride] = (a - b) - (c - d);
    SYNC;
  }
  for (INDEX k = 0; k < SAMPLES; k += L) out[first + k + l] = samples[k + l];
}

#define STATES 48
#define LONGEST_PATH 64
KERNEL(STATES, 1)
viterbi(global const uchar *in, global const float *moves, global const float *emissions, ulong length,
        global uchar *out) {
  local float costs[2][STATES];
  local uchar came_from[LONGEST_PATH][STATES];
  INDEX state = get_local_id(0), last = length - 1;
  in += get_group_id(0) * length, out += get_group_id(0) * length;
  costs[0][state] = emissions[in[0] * STATES + state];
  SYNC;
  for (INDEX t = 1; t <= last; ++t) {
    local const float *before = costs[(t - 1) & 1];
    float least = before[0] + moves[state];
    int best = 0;
    for (INDEX from = 1; from < STATES; ++from) {
      float cost = before[from] + moves[from * STATES + state];
      if (cost < least) least = cost, best = from;
    }
    costs[t & 1][state] = least + emissions[in[t] * STATES + state];
    came_from[t][state] = best;
    SYNC;
  }
  if (state != 0) return;
  INDEX at = 0;
  for (INDEX other = 1; other < STATES; ++other)
    if (costs[last & 1][other] < costs[last & 1][at]) at = other;
  for (INDEX t = last; t > 0; --t) out[t] = at, at = came_from[t][at];
  out[0] = at;
}

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define LEAVES 128
#define GROWTH 1.0002
KERNEL(LEAVES, 1)
binomial(global const double *spots, global const double *strikes, global const double *ups, global double *out) {
  local double values[2][LEAVES];
  INDEX l = get_local_id(0);
  size_t option = get_group_id(0);
  double strike = strikes[option], up = ups[option];
  double rise = (GROWTH - 1 / up) / (up - 1 / up) / GROWTH, fall = 1 / GROWTH - rise;
  double stock = spots[option] * exp((2 * (int)l - (LEAVES - 1)) * log(up)), value = fmax(strike - stock, 0.0);
  values[LEAVES % 2][l] = value;
  for (INDEX nodes = LEAVES - 1; nodes > 0; --nodes) {
    SYNC;
    INDEX now = nodes & 1;
    if (l < nodes) {
      stock *= up;
      values[now][l] = value = fmax(strike - stock, fall * value + rise * values[1 - now][l + 1]);
    }
  }
  if (l == 0) out[option] = value;
}

#define ORDER 12
KERNEL(ORDER, ORDER) cholesky(global const double *in, global double *out) {
  local double pivot, column[ORDER];
  INDEX i = get_local_id(1), j = get_local_id(0);
  size_t at = (get_group_id(0) * ORDER + i) * ORDER + j;
  double own = in[at];
  for (INDEX k = 0; k < ORDER; ++k) {
    if (j == k && i == k) pivot = own = sqrt(own);
    SYNC;
    if (j == k && i > k) column[i] = own /= pivot;
    SYNC;
    if (j > k && i >= j) own -= column[i] * column[j];
  }
  out[at] = i >= j ? own : 0;
}

#define BACKGROUND (T * T)
KERNEL(T, T) components(global const uchar *in, ulong n, global int *out) {
  local int labels[T][T], last_change;
  INDEX y = get_local_id(1), x = get_local_id(0);
  size_t row = get_global_id(1), column = get_global_id(0);
  bool inside = row < n && column < n;
  int own = inside && in[row * n + column] ? y * T + x : BACKGROUND, pass = 0;
  if (y == 0 && x == 0) last_change = 0;
  do {
    ++pass;
    labels[y][x] = own;
    SYNC;
    if (own != BACKGROUND) {
      int least = own;
      if (y > 0) least = min(least, labels[y - 1][x]);
      if (x > 0) least = min(least, labels[y][x - 1]);
      if (y + 1 < T) least = min(least, labels[y + 1][x]);
      if (x + 1 < T) least = min(least, labels[y][x + 1]);
      if (least < own) own = least, last_change = pass;
    }
    SYNC;
  } while (last_change == pass);
  if (inside) out[row * n + column] = own;
}

#define PATCH 8
#define SHIFTS 9
#define SEARCHED (PATCH + SHIFTS - 1)
KERNEL(SHIFTS, SHIFTS) motion(global const uchar *frame, global const uchar *before, ulong n, global int *out) {
  local uchar patch[PATCH][PATCH], window[SEARCHED][SEARCHED];
  local int mismatches[SHIFTS * SHIFTS];
  INDEX y = get_local_id(1), x = get_local_id(0);
  size_t top = get_group_id(1) * PATCH, left = get_group_id(0) * PATCH, pitch = n + SHIFTS - 1;
  if (y < PATCH && x < PATCH) patch[y][x] = frame[(top + y) * n + left + x];
  for (INDEX row = y; row < SEARCHED; row += SHIFTS)
    for (INDEX column = x; column < SEARCHED; column += SHIFTS)
      window[row][column] = before[(top + row) * pitch + left + column];
  SYNC;
  int sum = 0;
  for (INDEX row = 0; row < PATCH; ++row)
    for (INDEX column = 0; column < PATCH; ++column) sum += abs(patch[row][column] - window[y + row][x + column]);
  mismatches[y * SHIFTS + x] = sum;
  SYNC;
  if (y != 0 || x != 0) return;
  int best = 0;
  for (INDEX shift = 1; shift < SHIFTS * SHIFTS; ++shift)
    if (mismatches[shift] < sum) best = shift, sum = mismatches[shift];
  out[get_group_id(1) * (n / PATCH) + get_group_id(0)] = best;
}

KERNEL(L, 1) crc(global const uchar *in, ulong width, ulong n, global uint *out) {
  local uint table[L];
  size_t i = get_global_id(0);
  INDEX l = get_local_id(0);
  uint entry = l, state = ~0u;
#pragma unroll
  for (int bit = 0; bit < 8; ++bit) entry = entry & 1 ? entry >> 1 ^ 0xedb88320 : entry >> 1;
  table[l] = entry;
  SYNC;
  if (i >= n) return;
  global const uchar *record = in + i * width;
  for (INDEX k = 0; k < (INDEX)width; ++k) state = table[(state ^ record[k]) & 255] ^ state >> 8;
  out[i] = ~state;
}

#define PLATE_ROWS 16
#define PLATE_COLUMNS 32
#define TICKS 3
#define WITHIN_RING(ring) (y >= (ring) && y < PLATE_ROWS - (ring) && x >= (ring) && x < PLATE_COLUMNS - (ring))
KERNEL(PLATE_COLUMNS, PLATE_ROWS)
heat(global const float *in, global const float *sources, ulong n, global float *out) {
  local float tile[PLATE_ROWS][PLATE_COLUMNS];
  INDEX y = get_local_id(1), x = get_local_id(0);
  int row = (int)get_group_id(1) * (PLATE_ROWS - 2 * TICKS) - TICKS + (int)y;
  int column = (int)get_group_id(0) * (PLATE_COLUMNS - 2 * TICKS) - TICKS + (int)x;
  bool inside = row >= 0 && row < (int)n && column >= 0 && column < (int)n;
  INDEX at = row * (INDEX)n + column;
  float own = inside ? in[at] : 0, source = inside ? sources[at] : 0;
#pragma unroll
  for (INDEX ring = 1; ring <= TICKS; ++ring) {
    tile[y][x] = own;
    SYNC;
    if (inside && WITHIN_RING(ring))
      own = 0.5f * own + 0.125f * (tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1]) + source;
    if (ring < TICKS) SYNC;
  }
  if (inside && WITHIN_RING(TICKS)) out[at] = own;
}

#define RUNS 192
KERNEL(RUNS, 1)
runlength(global const uchar *lengths, global const uchar *values, global const int *starts, global uchar *out) {
  local int ends[2][RUNS];
  local uchar bytes[RUNS];
  INDEX l = get_local_id(0), now = 0;
  int end = lengths[get_global_id(0)];
  ends[0][l] = end, bytes[l] = values[get_global_id(0)];
  SYNC;
  for (INDEX distance = 1; distance < RUNS; distance *= 2, now = 1 - now) {
    if (l >= distance) end += ends[now][l - distance];
    ends[1 - now][l] = end;
    SYNC;
  }
  out += starts[get_group_id(0)];
  for (int at = l, total = ends[now][RUNS - 1]; at < total; at += RUNS) {
    INDEX low = 0, high = RUNS - 1;
    while (low < high) {
      INDEX middle = (low + high) / 2;
      if (ends[now][middle] > at) high = middle;
      else low = middle + 1;
    }
    out[at] = bytes[low];
  }
}


#define SELECTORS 128
#define CANDIDATES 1024
KERNEL(SELECTORS, 1) quickselect(global const float *in, ulong width, ulong rank, global float *out) {
  local float keys[2][CANDIDATES];
  local int tallies[2][2];
  global const float *row = in + get_group_id(0) * width;
  INDEX l = get_local_id(0), first = 0, count = width, wanted = rank;
  for (INDEX i = l; i < count; i += SELECTORS) keys[0][i] = row[i];
  if (l < 2) tallies[0][l] = 0;
  float pivot;
  for (INDEX now = 0;; now = 1 - now) {
    SYNC;
    pivot = keys[now][first + count / 2];
    if (l < 2) tallies[1 - now][l] = 0;
    for (INDEX i = l; i < count; i += SELECTORS) {
      float key = keys[now][first + i];
      if (key < pivot) keys[1 - now][atomic_inc(&tallies[now][0])] = key;
      if (key > pivot) keys[1 - now][CANDIDATES - 1 - atomic_inc(&tallies[now][1])] = key;
    }
    SYNC;
    INDEX smaller = tallies[now][0], larger = tallies[now][1];
    if (wanted < smaller) first = 0, count = smaller;
    else if (wanted >= count - larger) wanted -= count - larger, first = CANDIDATES - larger, count = larger;
    else break;
  }
  if (l == 0) out[get_group_id(0)] = pivot;
}

#define JUDGES 64
#define PLACES 8
#define EACH_PLACE _Pragma("unroll") for (INDEX place = 0; place < PLACES; ++place)
KERNEL(JUDGES, 1) topk(global const float *in, ulong width, global float *out) {
  local float lists[PLACES][JUDGES];
  global const float *row = in + get_group_id(0) * width;
  INDEX l = get_local_id(0);
  float best[PLACES];
  EACH_PLACE best[place] = -1e30f;
  for (INDEX i = l; i < (INDEX)width; i += JUDGES) {
    float score = row[i];
    if (score <= best[PLACES - 1]) continue;
    EACH_PLACE {
      float held = best[place];
      best[place] = fmax(held, score), score = fmin(held, score);
    }
  }
  EACH_PLACE lists[place][l] = best[place];
  SYNC;
  for (INDEX active = JUDGES / 2; active > 0; active /= 2) {
    if (l < active) {
      INDEX i = 0, j = 0;
      EACH_PLACE {
        float a = lists[i][l], b = lists[j][l + active];
        best[place] = a >= b ? a : b;
        i += a >= b, j += a < b;
      }
      EACH_PLACE lists[place][l] = best[place];
    }
    SYNC;
  }
  if (l < PLACES) out[get_group_id(0) * PLACES + l] = lists[l][0];
}

#define MESH 16
#define SHEARS 4
#define SNAKE_COLUMN(row, i) ((row) & 1 ? MESH - 1 - (i) : (i))
void put_in_order(local short *low, local short *high) {
  short a = *low, b = *high;
  *low = min(a, b), *high = max(a, b);
}

KERNEL(MESH, MESH / 2) shearsort(global const short *in, global short *out) {
  local short mesh[MESH][MESH];
  INDEX pair = get_local_id(1), line = get_local_id(0);
  size_t first = get_group_id(0) * MESH * MESH;
  for (INDEX y = pair; y < MESH; y += MESH / 2) mesh[y][line] = in[first + y * MESH + line];
  SYNC;
  for (INDEX shear = 0; shear <= SHEARS; ++shear) {
    for (INDEX phase = 0; phase < MESH; ++phase) {
      INDEX i = 2 * pair + (phase & 1);
      if (i + 1 < MESH) put_in_order(&mesh[line][SNAKE_COLUMN(line, i)], &mesh[line][SNAKE_COLUMN(line, i + 1)]);
      SYNC;
    }
    if (shear == SHEARS) break;
    for (INDEX phase = 0; phase < MESH; ++phase) {
      INDEX i = 2 * pair + (phase & 1);
      if (i + 1 < MESH) put_in_order(&mesh[i][line], &mesh[i + 1][line]);
      SYNC;
    }
  }
  for (INDEX y = pair; y < MESH; y += MESH / 2) out[first + y * MESH + line] = mesh[y][SNAKE_COLUMN(y, line)];
}

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define TRIPLES 81
#define TONES (3 * TRIPLES)
double2 turned(double2 z, double2 by) { return (double2)(z.x * by.x - z.y * by.y, z.x * by.y + z.y * by.x); }

KERNEL(TRIPLES, 1) stockham(global const double2 *in, global const double2 *twiddles, global double2 *out) {
  local double2 buffers[2][TONES];
  INDEX l = get_local_id(0), now = 0;
  size_t first = get_group_id(0) * TONES;
  for (INDEX k = 0; k < TONES; k += TRIPLES) buffers[0][k + l] = in[first + k + l];
#pragma unroll
  for (INDEX span = 1; span < TONES; span *= 3, now = 1 - now) {
    local double2 *from = buffers[now], *to = buffers[1 - now];
    INDEX k = l % span, turn = k * (TRIPLES / span), low = 3 * (l - k) + k;
    double2 a = from[l], b = turned(from[l + TRIPLES], twiddles[turn]);
    double2 c = turned(from[l + 2 * TRIPLES], twiddles[2 * turn]);
    double2 middle = a - 0.5 * (b + c), across = 0.8660254037844386 * (double2)(b.y - c.y, c.x - b.x);
    to[low] = a + (b + c), to[low + span] = middle + across, to[low + 2 * span] = middle - across;
    SYNC;
  }
  for (INDEX k = 0; k < TONES; k += TRIPLES) out[first + k + l] = buffers[now][k + l];
}

#define BAND T
#define LIFTED (2 * BAND)
void predict_odd(local int *line, INDEX stride, INDEX i) {
  INDEX next = i + 1 < BAND ? 2 * i + 2 : 2 * i;
  line[(2 * i + 1) * stride] -= (line[2 * i * stride] + line[next * stride]) >> 1;
}

void update_even(local int *line, INDEX stride, INDEX i) {
  INDEX previous = i > 0 ? 2 * i - 1 : 1;
  line[2 * i * stride] += (line[previous * stride] + line[(2 * i + 1) * stride] + 2) >> 2;
}

KERNEL(BAND, BAND) lifting(global const uchar *in, ulong n, global short *out) {
  local int tile[LIFTED * LIFTED];
  INDEX y = get_local_id(1), x = get_local_id(0);
  size_t at = (get_group_id(1) * LIFTED + y) * n + get_group_id(0) * LIFTED + x;
  for (INDEX down = 0; down < LIFTED; down += BAND)
    for (INDEX right = 0; right < LIFTED; right += BAND)
      tile[(y + down) * LIFTED + x + right] = in[at + down * n + right] - 128;
  SYNC;
  predict_odd(tile + x, LIFTED, y), predict_odd(tile + x + BAND, LIFTED, y);
  SYNC;
  update_even(tile + x, LIFTED, y), update_even(tile + x + BAND, LIFTED, y);
  SYNC;
  local int *even = tile + 2 * y * LIFTED, *odd = even + LIFTED;
  predict_odd(even, 1, x), predict_odd(odd, 1, x);
  SYNC;
  update_even(even, 1, x), update_even(odd, 1, x);
  out[at] = even[2 * x], out[at + BAND] = even[2 * x + 1];
  out[at + BAND * n] = odd[2 * x], out[at + BAND * n + BAND] = odd[2 * x + 1];
}

#define FACTORS 40
KERNEL(FACTORS, 1) matrixchain(global const int *in, global long *out) {
  local long costs[FACTORS][FACTORS];
  local int sides[FACTORS + 1];
  global const int *chain = in + get_group_id(0) * (FACTORS + 1);
  INDEX first = get_local_id(0);
  sides[first] = chain[first], costs[first][first] = 0;
  if (first == 0) sides[FACTORS] = chain[FACTORS];
  for (INDEX reach = 1; reach < FACTORS; ++reach) {
    SYNC;
    INDEX last = first + reach;
    if (last < FACTORS) {
      long outer = (long)sides[first] * sides[last + 1], least = LONG_MAX;
      for (INDEX k = 0; k < reach; ++k) {
        INDEX split = first + k;
        least = min(least, costs[first][split] + costs[split + 1][last] + outer * sides[split + 1]);
      }
      costs[first][last] = least;
    }
  }
  if (first == 0) out[get_group_id(0)] = costs[0][FACTORS - 1];
}

#define QUERY 100
#define LONGEST_SERIES 160
#define UNREACHED 1e30f
KERNEL(QUERY, 1)
timewarp(global const float *query, global const int *starts, global const float *in, global float *out) {
  local float series[LONGEST_SERIES], fronts[2][QUERY];
  INDEX i = get_local_id(0), first = starts[get_group_id(0)], length = starts[get_group_id(0) + 1] - first;
  for (INDEX j = i; j < length; j += QUERY) series[j] = in[first + j];
  float sample = query[i], own = UNREACHED, corner = i == 0 ? 0 : UNREACHED;
  for (INDEX wave = 0; wave < QUERY + length - 1; ++wave) {
    SYNC;
    INDEX j = wave - i, now = wave & 1;
    if (wave >= i && j < length) {
      float above = i > 0 ? fronts[1 - now][i - 1] : UNREACHED, gap = sample - series[j];
      fronts[now][i] = own = gap * gap + fmin(own, fmin(above, corner));
      corner = above;
    }
  }
  if (i == QUERY - 1) out[get_group_id(0)] = own;
}

#define EQUATIONS 14
#define AUGMENTED (EQUATIONS + 1)
KERNEL(AUGMENTED, EQUATIONS) gaussjordan(global const double *in, global double *out) {
  local double matrix[EQUATIONS][AUGMENTED];
  local int chosen;
  INDEX i = get_local_id(1), j = get_local_id(0);
  size_t row = get_group_id(0) * EQUATIONS + i;
  double own = in[row * AUGMENTED + j];
  for (INDEX k = 0; k < EQUATIONS; ++k) {
    matrix[i][j] = own;
    SYNC;
    if (i == 0 && j == 0) {
      INDEX best = k;
      for (INDEX other = k + 1; other < EQUATIONS; ++other)
        if (fabs(matrix[other][k]) > fabs(matrix[best][k])) best = other;
      chosen = best;
    }
    SYNC;
    if (j > k) {
      INDEX pivot = chosen, source = i == pivot ? k : i;
      double scaled = matrix[pivot][j] / matrix[pivot][k];
      own = i == k ? scaled : matrix[source][j] - matrix[source][k] * scaled;
    }
    SYNC;
  }
  if (j == EQUATIONS) out[row] = own;
}

#define TRAILING 3
#define CONTINUATION 0x80
KERNEL(L, 1) utf8(global const uchar *in, global const int *starts, ulong n, global int *out) {
  local uchar bytes[L + TRAILING];
  local int counts[2][L];
  INDEX l = get_local_id(0);
  size_t i = get_global_id(0);
  int point = bytes[l] = i < n ? in[i] : CONTINUATION;
  if (l < TRAILING && i + L < n) bytes[l + L] = in[i + L];
  bool leads = (point & 0xc0) != CONTINUATION;
  int count = leads;
  for (INDEX distance = 1, now = 0; distance < L; distance *= 2, now = 1 - now) {
    counts[now][l] = count;
    SYNC;
    if (l >= distance) count += counts[now][l - distance];
  }
  if (!leads) return;
  if (point >= 0x80) {
    int more = point < 0xe0 ? 1 : point < 0xf0 ? 2 : 3;
    point &= 0x3f >> more;
    for (int k = 1; k <= more; ++k) point = point << 6 | (bytes[l + k] & 0x3f);
  }
  out[starts[get_group_id(0)] + count - 1] = point;
}

#define STRIP_ROWS 8
#define STRIP_COLUMNS 32
#define APRON 2
KERNEL(STRIP_COLUMNS, STRIP_ROWS) bilateral(global const float *in, ulong n, global float *out) {
  local float tile[STRIP_ROWS + 2 * APRON][STRIP_COLUMNS + 2 * APRON];
  INDEX y = get_local_id(1), x = get_local_id(0);
  int top = (int)get_group_id(1) * STRIP_ROWS - APRON, left = (int)get_group_id(0) * STRIP_COLUMNS - APRON;
  int last = n - 1;
  for (int row = y; row < STRIP_ROWS + 2 * APRON; row += STRIP_ROWS)
    for (int column = x; column < STRIP_COLUMNS + 2 * APRON; column += STRIP_COLUMNS)
      tile[row][column] = in[clamp(top + row, 0, last) * (INDEX)n + clamp(left + column, 0, last)];
  SYNC;
  if (get_global_id(1) >= n || get_global_id(0) >= n) return;
  float centre = tile[y + APRON][x + APRON], sum = 0, weights = 0;
#pragma unroll
  for (int dy = -APRON; dy <= APRON; ++dy)
#pragma unroll
    for (int dx = -APRON; dx <= APRON; ++dx) {
      float shade = tile[y + APRON + dy][x + APRON + dx], contrast = shade - centre;
      float weight = exp(-0.125f * (dy * dy + dx * dx) - 1.0f / 2048 * contrast * contrast);
      sum += weight * shade, weights += weight;
    }
  out[get_global_id(1) * n + get_global_id(0)] = sum / weights;
}

#define TOKENS 64
#define HEAD 16
#define ALONG_HEAD _Pragma("unroll") for (INDEX d = 0; d < HEAD; ++d)
KERNEL(TOKENS, 1)
attention(global const float *queries, global const float *keys, global const float *values, ulong n,
          global float *out) {
  local float key_tile[TOKENS * HEAD], value_tile[TOKENS * HEAD];
  INDEX l = get_local_id(0);
  size_t i = get_global_id(0);
  float query[HEAD], blend[HEAD], peak = -1e30f, total = 0;
  ALONG_HEAD query[d] = i < n ? queries[i * HEAD + d] * 0.25f : 0, blend[d] = 0;
  for (size_t first = 0; first <= get_group_id(0) * TOKENS; first += TOKENS) {
    for (INDEX k = l, end = min((ulong)TOKENS, n - first) * HEAD; k < end; k += TOKENS)
      key_tile[k] = keys[first * HEAD + k], value_tile[k] = values[first * HEAD + k];
    SYNC;
    INDEX count = i < n ? min((size_t)TOKENS, i + 1 - first) : 0;
    for (INDEX j = 0; j < count; ++j) {
      float score = 0;
      ALONG_HEAD score += query[d] * key_tile[j * HEAD + d];
      float higher = fmax(peak, score), fade = exp(peak - higher), weight = exp(score - higher);
      ALONG_HEAD blend[d] = blend[d] * fade + weight * value_tile[j * HEAD + d];
      peak = higher, total = total * fade + weight;
    }
    SYNC;
  }
  if (i >= n) return;
  ALONG_HEAD out[i * HEAD + d] = blend[d] / total;
}

#define LINKS 320
KERNEL(LINKS, 1) listrank(global const short *in, global int *out) {
  local int nexts[2][LINKS], distances[2][LINKS];
  INDEX l = get_local_id(0);
  int next = in[get_global_id(0)], distance = next >= 0;
  for (INDEX reach = 1, now = 0; reach < LINKS; reach *= 2, now = 1 - now) {
    nexts[now][l] = next, distances[now][l] = distance;
    SYNC;
    if (next >= 0) distance += distances[now][next], next = nexts[now][next];
  }
  out[get_global_id(0)] = distance;
}

#define BUCKETS 128
#define DEALT 4
#define EACH_DEALT _Pragma("unroll") for (INDEX k = 0; k < DEALT; ++k)
KERNEL(BUCKETS, 1) bucketsort(global const float *in, global float *out) {
  local int sizes[BUCKETS], starts[BUCKETS], ends[2][BUCKETS];
  local float deck[BUCKETS * DEALT];
  INDEX l = get_local_id(0);
  size_t first = get_group_id(0) * BUCKETS * DEALT;
  sizes[l] = 0;
  SYNC;
  float keys[DEALT];
  int places[DEALT];
  EACH_DEALT keys[k] = in[first + k * BUCKETS + l], places[k] = atomic_inc(&sizes[(int)(keys[k] * BUCKETS)]);
  SYNC;
  int size = sizes[l], end = size;
  for (INDEX distance = 1, now = 0; distance < BUCKETS; distance *= 2, now = 1 - now) {
    ends[now][l] = end;
    SYNC;
    if (l >= distance) end += ends[now][l - distance];
  }
  INDEX start = starts[l] = end - size;
  SYNC;
  EACH_DEALT deck[starts[(int)(keys[k] * BUCKETS)] + places[k]] = keys[k];
  SYNC;
  for (INDEX i = start + 1; i < end; ++i) {
    float key = deck[i];
    INDEX j = i;
    for (; j > start && deck[j - 1] > key; --j) deck[j] = deck[j - 1];
    deck[j] = key;
  }
  SYNC;
  EACH_DEALT out[first + k * BUCKETS + l] = deck[k * BUCKETS + l];
}

#define SIFTERS 192
#define SIFTED 8
#define DIGIT_BITS 6
#define DIGIT_VALUES (1 << DIGIT_BITS)
#define KEY_DIGITS 4
#define EACH_SIFTED _Pragma("unroll") for (INDEX k = 0; k < SIFTED; ++k)
KERNEL(SIFTERS, 1) radixselect(global const uint *in, ulong rank, global uint *out) {
  local int counts[KEY_DIGITS][DIGIT_VALUES];
  local uint found;
  INDEX l = get_local_id(0);
  uint keys[SIFTED], prefix = 0;
  int remaining = rank;
  EACH_SIFTED keys[k] = in[(get_group_id(0) * SIFTED + k) * SIFTERS + l];
  if (l < DIGIT_VALUES)
    for (int place = 0; place < KEY_DIGITS; ++place) counts[place][l] = 0;
  for (int place = KEY_DIGITS - 1; place >= 0; --place) {
    SYNC;
    if (place < KEY_DIGITS - 1) prefix = found;
    EACH_SIFTED {
      uint top = keys[k] >> place * DIGIT_BITS;
      if (top / DIGIT_VALUES == prefix) atomic_inc(&counts[place][top % DIGIT_VALUES]);
    }
    SYNC;
    if (l == 0) {
      INDEX digit = 0;
      while (remaining >= counts[place][digit]) remaining -= counts[place][digit++];
      found = prefix * DIGIT_VALUES + digit;
    }
  }
  if (l == 0) out[get_group_id(0)] = found;
}

#define REAL_BITS 10
#define REALS (1 << REAL_BITS)
#define WINGS (REALS / 2)
KERNEL(WINGS, 1)
hartley(global const float *in, global const float *cosines, global const float *sines, global float *out) {
  local float data[2][REALS];
  INDEX l = get_local_id(0), place = 0;
  size_t first = get_group_id(0) * REALS;
#pragma unroll
  for (int bit = 0; bit < REAL_BITS; ++bit) place = place << 1 | (l >> bit & 1);
  data[0][place] = in[first + l], data[0][place + 1] = in[first + l + WINGS];
  for (int stage = 0; stage < REAL_BITS; ++stage) {
    SYNC;
    INDEX now = stage & 1, span = 1 << stage, k = l & (span - 1), even = 2 * (l - k), odd = even + span;
    INDEX angle = k << (REAL_BITS - 1 - stage);
    float turn = data[now][odd + k] * cosines[angle] + data[now][odd + (-k & (span - 1))] * sines[angle];
    float base = data[now][even + k];
    data[1 - now][even + k] = base + turn, data[1 - now][odd + k] = base - turn;
  }
  SYNC;
  out[first + l] = data[REAL_BITS % 2][l], out[first + l + WINGS] = data[REAL_BITS % 2][l + WINGS];
}

#define PLANES 6
#define QUADS 8
#define WINDOW (2 * QUADS + 2)
#define EACH_OF_FOUR(i) _Pragma("unroll") for (INDEX i = 0; i < 4; ++i)
KERNEL(QUADS, QUADS) winograd(global const float *in, global const float *filters, ulong n, global float *out) {
  local float windows[2][WINDOW][WINDOW];
  INDEX y = get_local_id(1), x = get_local_id(0);
  size_t top = get_group_id(1) * 2 * QUADS, left = get_group_id(0) * 2 * QUADS, padded = n + 2;
  float sum[4][4], rows[4][4];
  EACH_OF_FOUR(i) sum[i][0] = sum[i][1] = sum[i][2] = sum[i][3] = 0;
  for (INDEX plane = 0; plane < PLANES; ++plane) {
    for (INDEX row = y; row < WINDOW; row += QUADS)
      for (INDEX column = x; column < WINDOW; column += QUADS)
        windows[plane & 1][row][column] = in[(plane * padded + top + row) * padded + left + column];
    SYNC;
    EACH_OF_FOUR(j) {
      float a = windows[plane & 1][2 * y][2 * x + j], b = windows[plane & 1][2 * y + 1][2 * x + j];
      float c = windows[plane & 1][2 * y + 2][2 * x + j], d = windows[plane & 1][2 * y + 3][2 * x + j];
      rows[0][j] = a - c, rows[1][j] = b + c, rows[2][j] = c - b, rows[3][j] = b - d;
    }
    global const float *filter = filters + 16 * plane;
    EACH_OF_FOUR(i) {
      sum[i][0] += (rows[i][0] - rows[i][2]) * filter[4 * i];
      sum[i][1] += (rows[i][1] + rows[i][2]) * filter[4 * i + 1];
      sum[i][2] += (rows[i][2] - rows[i][1]) * filter[4 * i + 2];
      sum[i][3] += (rows[i][1] - rows[i][3]) * filter[4 * i + 3];
    }
  }
  EACH_OF_FOUR(j) rows[0][j] = sum[0][j] + sum[1][j] + sum[2][j], rows[1][j] = sum[1][j] - sum[2][j] - sum[3][j];
  global float *corner = out + 2 * (get_global_id(1) * n + get_global_id(0));
  corner[0] = rows[0][0] + rows[0][1] + rows[0][2], corner[1] = rows[0][1] - rows[0][2] - rows[0][3];
  corner[n] = rows[1][0] + rows[1][1] + rows[1][2], corner[n + 1] = rows[1][1] - rows[1][2] - rows[1][3];
}

#define DISPARITIES 32
#define SLOPE_PENALTY 6
#define JUMP_PENALTY 40
KERNEL(DISPARITIES, 1) semiglobal(global const uchar *left, global const uchar *right, ulong width, global uchar *out) {
  local int paths[2][DISPARITIES], best[2][DISPARITIES];
  INDEX d = get_local_id(0), below = d > 0 ? d - 1 : d, above = d < DISPARITIES - 1 ? d + 1 : d;
  size_t first = get_group_id(0) * width;
  int approach = 0;
  for (INDEX x = 0; x < (INDEX)width; ++x) {
    INDEX now = x & 1;
    int cost = abs_diff(left[first + x], right[first + (x > d ? x - d : 0)]) + approach;
    paths[now][d] = cost, best[now][d] = cost * DISPARITIES + d;
    for (INDEX active = DISPARITIES / 2; active > 1; active /= 2) {
      SYNC;
      if (d < active) best[now][d] = min(best[now][d], best[now][d + active]);
    }
    SYNC;
    uint winner = min(best[now][0], best[now][1]);
    if (d == 0) out[first + x] = winner % DISPARITIES;
    int beside = min(paths[now][below], paths[now][above]), lowest = winner / DISPARITIES;
    approach = min(min(cost, beside + SLOPE_PENALTY) - lowest, JUMP_PENALTY);
  }
}

#define STOPS 8
#define DEPOT STOPS
#define SITES (STOPS + 1)
#define SUBSETS (1 << STOPS)
int shortest_route(local const int *routes, local const int *legs, INDEX visited, INDEX goal) {
  if (visited == 0) return legs[DEPOT * SITES + goal];
  int shortest = INT_MAX;
#pragma unroll
  for (INDEX stop = 0; stop < STOPS; ++stop)
    if (visited >> stop & 1) shortest = min(shortest, routes[stop * SUBSETS + visited] + legs[stop * SITES + goal]);
  return shortest;
}

KERNEL(SUBSETS, 1) heldkarp(global const int *in, global int *out) {
  local int legs[SITES * SITES], routes[STOPS * SUBSETS];
  INDEX subset = get_local_id(0), own_size = popcount(subset);
  if (subset < SITES * SITES) legs[subset] = in[get_group_id(0) * SITES * SITES + subset];
  for (INDEX size = 1; size <= STOPS; ++size) {
    SYNC;
    if (own_size == size)
      for (INDEX last = 0; last < STOPS; ++last)
        if (subset >> last & 1)
          routes[last * SUBSETS + subset] = shortest_route(routes, legs, subset ^ 1 << last, last);
  }
  if (subset == SUBSETS - 1) out[get_group_id(0)] = shortest_route(routes, legs, SUBSETS - 1, DEPOT);
}

#define ENCODERS 160
#define SEXTETS 64
KERNEL(ENCODERS, 1) base64(global const uchar *in, global const uchar *alphabet, global uchar *out) {
  local uchar bytes[3 * ENCODERS], letters[SEXTETS];
  INDEX l = get_local_id(0);
  global const uchar *plain = in + get_group_id(0) * 3 * ENCODERS;
  if (l < SEXTETS) letters[l] = alphabet[l];
#pragma unroll
  for (INDEX k = 0; k < 3; ++k) bytes[k * ENCODERS + l] = plain[k * ENCODERS + l];
  SYNC;
  uint bits = bytes[3 * l] << 16 | bytes[3 * l + 1] << 8 | bytes[3 * l + 2];
#pragma unroll
  for (int k = 0; k < 4; ++k) out[4 * get_global_id(0) + k] = letters[(bits >> (18 - 6 * k)) % SEXTETS];
}

#define MOSAIC_ROWS 4
#define MOSAIC_COLUMNS 64
INDEX reflected(int i, int side) { return i < 0 ? 1 : i == side ? side - 2 : i; }

KERNEL(MOSAIC_COLUMNS, MOSAIC_ROWS) demosaic(global const ushort *in, ulong n, global ushort *out) {
  local ushort tile[MOSAIC_ROWS + 2][MOSAIC_COLUMNS + 2];
  INDEX y = get_local_id(1), x = get_local_id(0);
  int top = (int)get_group_id(1) * MOSAIC_ROWS - 1, left = (int)get_group_id(0) * MOSAIC_COLUMNS - 1;
  for (int row = y; row < MOSAIC_ROWS + 2; row += MOSAIC_ROWS)
    for (int column = x; column < MOSAIC_COLUMNS + 2; column += MOSAIC_COLUMNS)
      tile[row][column] = in[reflected(top + row, n) * (INDEX)n + reflected(left + column, n)];
  SYNC;
  uint own = tile[y + 1][x + 1];
  uint across = tile[y + 1][x] + tile[y + 1][x + 2], down = tile[y][x + 1] + tile[y + 2][x + 1];
  uint corners = tile[y][x] + tile[y][x + 2] + tile[y + 2][x] + tile[y + 2][x + 2];
  bool green = (y + x) & 1, red_row = !(y & 1);
  uint of_this_row = green ? (across + 1) / 2 : own, of_next_row = green ? (down + 1) / 2 : (corners + 2) / 4;
  global ushort *rgb = out + 3 * (get_global_id(1) * n + get_global_id(0));
  rgb[0] = red_row ? of_this_row : of_next_row;
  rgb[1] = green ? own : (across + down + 2) / 4;
  rgb[2] = red_row ? of_next_row : of_this_row;
}

#define CELLS 64
#define MOST_STEPS 100
#define SETTLED 1e-14
double sum_over_cells(local double *terms, INDEX l, double term) {
  terms[l] = term;
  for (INDEX active = CELLS / 2; active > 1; active /= 2) {
    SYNC;
    if (l < active) terms[l] += terms[l + active];
  }
  SYNC;
  return terms[0] + terms[1];
}

KERNEL(CELLS, 1) conjgrad(global const double *diagonals, global const double *rights, global double *out) {
  local double directions[CELLS], terms[2][CELLS];
  INDEX l = get_local_id(0);
  size_t i = get_global_id(0);
  double diagonal = diagonals[i], solution = 0, residual = rights[i], direction = residual;
  double error = sum_over_cells(terms[0], l, residual * residual);
  for (int steps = 0; steps < MOST_STEPS && error > SETTLED; ++steps) {
    directions[l] = direction;
    SYNC;
    double product = diagonal * direction - ((l > 0 ? directions[l - 1] : 0) + (l < CELLS - 1 ? directions[l + 1] : 0));
    double stride = error / sum_over_cells(terms[1], l, direction * product);
    solution += stride * direction, residual -= stride * product;
    double next_error = sum_over_cells(terms[0], l, residual * residual);
    direction = residual + next_error / error * direction, error = next_error;
  }
  out[i] = solution;
}

#define COORDINATES 16
#define VECTORS 12
KERNEL(VECTORS, COORDINATES) gramschmidt(global const double *in, global double *out) {
  local double pivots[COORDINATES], products[COORDINATES][VECTORS];
  INDEX i = get_local_id(1), j = get_local_id(0);
  size_t place = (get_group_id(0) * COORDINATES + i) * VECTORS + j;
  double own = in[place];
  for (INDEX k = 0; k < VECTORS; ++k) {
    if (j == k) pivots[i] = own;
    SYNC;
    double pivot = pivots[i];
    products[i][j] = pivot * own;
    for (INDEX active = COORDINATES / 2; active > 0; active /= 2) {
      SYNC;
      if (i < active) products[i][j] += products[i + active][j];
    }
    SYNC;
    if (j == k) own /= sqrt(products[0][k]);
    if (j > k) own -= pivot * products[0][j] / products[0][k];
  }
  out[place] = own;
}

#define INSPECTORS 96
#define MOST_BOXES 200
bool boxes_clash(float4 a, float4 b) {
  float width = fmax(fmin(a.z, b.z) - fmax(a.x, b.x), 0.0f), height = fmax(fmin(a.w, b.w) - fmax(a.y, b.y), 0.0f);
  return 4 * width * height > (a.z - a.x) * (a.w - a.y) + (b.z - b.x) * (b.w - b.y);
}

KERNEL(INSPECTORS, 1) suppress(global const float *in, global const int *starts, global uchar *out) {
  local float4 boxes[MOST_BOXES];
  local uchar kept[MOST_BOXES];
  INDEX l = get_local_id(0), first = starts[get_group_id(0)], count = starts[get_group_id(0) + 1] - first;
  for (INDEX i = l; i < count; i += INSPECTORS) boxes[i] = vload4(first + i, in), kept[i] = 1;
  SYNC;
  for (INDEX best = 0; best + 1 < count; ++best) {
    if (!kept[best]) continue;
    for (INDEX i = best + 1 + l; i < count; i += INSPECTORS)
      if (boxes_clash(boxes[best], boxes[i])) kept[i] = 0;
    SYNC;
  }
  for (INDEX i = l; i < count; i += INSPECTORS) out[first + i] = kept[i];
}

#define PANE_ROWS 12
#define PANE_COLUMNS 32
#define REACH 3
float brightest(local const float *line, INDEX stride) {
  float peak = line[0];
#pragma unroll
  for (INDEX k = 1; k <= 2 * REACH; ++k) peak = fmax(peak, line[k * stride]);
  return peak;
}

KERNEL(PANE_COLUMNS, PANE_ROWS) dilate(global const float *in, ulong height, ulong width, global float *out) {
  local float frame[PANE_ROWS + 2 * REACH][PANE_COLUMNS + 2 * REACH], across[(PANE_ROWS + 2 * REACH) * PANE_COLUMNS];
  INDEX y = get_local_id(1), x = get_local_id(0);
  int top = (int)get_group_id(1) * PANE_ROWS - REACH, left = (int)get_group_id(0) * PANE_COLUMNS - REACH;
  for (int i = y; i < PANE_ROWS + 2 * REACH; i += PANE_ROWS)
    for (int j = x; j < PANE_COLUMNS + 2 * REACH; j += PANE_COLUMNS) {
      int row = top + i, column = left + j;
      bool inside = row >= 0 && row < (int)height && column >= 0 && column < (int)width;
      frame[i][j] = inside ? in[row * (INDEX)width + column] : 0;
    }
  SYNC;
  for (INDEX i = y; i < PANE_ROWS + 2 * REACH; i += PANE_ROWS)
    across[i * PANE_COLUMNS + x] = brightest(&frame[i][x], 1);
  SYNC;
  if (get_global_id(1) < height && get_global_id(0) < width)
    out[get_global_id(1) * width + get_global_id(0)] = brightest(&across[y * PANE_COLUMNS + x], PANE_COLUMNS);
}

#define ADDENDS 384
KERNEL(ADDENDS, 1) segscan(global const float *in, global const uchar *heads, global float *out) {
  local float sums[2][ADDENDS];
  local int flags[2][ADDENDS];
  INDEX l = get_local_id(0);
  float sum = in[get_global_id(0)];
  int has_head = heads[get_global_id(0)];
  for (INDEX distance = 1, now = 0; distance < ADDENDS; distance *= 2, now = 1 - now) {
    sums[now][l] = sum, flags[now][l] = has_head;
    SYNC;
    if (l >= distance && !has_head) sum += sums[now][l - distance], has_head = flags[now][l - distance];
  }
  out[get_global_id(0)] = sum;
}

#define PIECES 128
#define PIECE_LENGTH 16
KERNEL(PIECES, 1) maxsubarray(global const int *in, global int *out) {
  local int totals[PIECES], prefixes[PIECES], suffixes[PIECES], bests[PIECES];
  INDEX l = get_local_id(0);
  int total = 0, prefix = 0, suffix = 0, best = 0;
#pragma unroll
  for (INDEX k = 0; k < PIECE_LENGTH; ++k) {
    int value = in[get_global_id(0) * PIECE_LENGTH + k];
    total += value, prefix = max(prefix, total), suffix = max(suffix + value, 0), best = max(best, suffix);
  }
  totals[l] = total, prefixes[l] = prefix, suffixes[l] = suffix, bests[l] = best;
  for (INDEX span = 1; span < PIECES; span *= 2) {
    SYNC;
    INDEX a = 2 * span * l, b = a + span;
    if (a < PIECES) {
      bests[a] = max(max(bests[a], bests[b]), suffixes[a] + prefixes[b]);
      prefixes[a] = max(prefixes[a], totals[a] + prefixes[b]);
      suffixes[a] = max(suffixes[b], suffixes[a] + totals[b]);
      totals[a] += totals[b];
    }
  }
  if (l == 0) out[get_group_id(0)] = bests[0];
}

#define WIRES 256
#define COMPARATORS (WIRES / 2)
KERNEL(COMPARATORS, 1) batcher(global const float *in, global int *out) {
  local float scores[WIRES];
  local int origins[WIRES];
  INDEX l = get_local_id(0), upper = l + COMPARATORS;
  size_t first = get_group_id(0) * WIRES;
  scores[l] = in[first + l], scores[upper] = in[first + upper], origins[l] = l, origins[upper] = upper;
  for (INDEX run = 1; run < WIRES; run *= 2)
    for (INDEX gap = run; gap > 0; gap /= 2) {
      SYNC;
      if (gap == run || (l & (run - 1)) >= gap) {
        INDEX a = 2 * l - (l & (gap - 1)) - (gap < run ? gap : 0), b = a + gap;
        int from_a = origins[a], from_b = origins[b];
        float p = scores[a], q = scores[b];
        if (p > q || (p == q && from_a > from_b))
          scores[a] = q, scores[b] = p, origins[a] = from_b, origins[b] = from_a;
      }
    }
  SYNC;
  out[first + l] = origins[l], out[first + upper] = origins[upper];
}

#define ROTATIONS 96
KERNEL(ROTATIONS, 1) bwt(global const uchar *in, global uchar *out) {
  local int ranks[ROTATIONS], prefixes[ROTATIONS], last_tie;
  INDEX l = get_local_id(0);
  size_t first = get_group_id(0) * ROTATIONS;
  int rank = ranks[l] = in[first + l];
  if (l == 0) last_tie = 0;
  SYNC;
  for (int span = 1;; span *= 2) {
    int own = prefixes[l] = rank << 8 | ranks[(l + span) % ROTATIONS], level = 0;
    SYNC;
    rank = 0;
    for (INDEX i = 0; i < ROTATIONS; ++i) rank += prefixes[i] < own, level += prefixes[i] == own;
    ranks[l] = rank;
    if (level > 1) atomic_xchg(&last_tie, span);
    SYNC;
    if (last_tie != span) break;
  }
  out[first + rank] = in[first + (l + ROTATIONS - 1) % ROTATIONS];
}

#define FOURIER_SIDE 16
#define FOURIER_HALF (FOURIER_SIDE / 2)
#define FOURIER_PITCH (FOURIER_SIDE + 1)
INDEX nibble_reversed(INDEX i) { return (i & 1) << 3 | (i & 2) << 1 | (i & 4) >> 1 | i >> 3; }

void line_butterfly(local float *re, local float *im, INDEX stride, global const float *twiddles, INDEX span, INDEX k) {
  INDEX j = k & (span - 1), a = (2 * k - j) * stride, b = a + span * stride, turn = j * (FOURIER_HALF / span);
  float c = twiddles[2 * turn], s = twiddles[2 * turn + 1];
  float u = re[b] * c - im[b] * s, v = re[b] * s + im[b] * c, p = re[a], q = im[a];
  re[a] = p + u, im[a] = q + v, re[b] = p - u, im[b] = q - v;
}

KERNEL(FOURIER_HALF, FOURIER_SIDE) fft2d(global const float *in, global const float *twiddles, global float *out) {
  local float re[FOURIER_SIDE * FOURIER_PITCH], im[FOURIER_SIDE * FOURIER_PITCH];
  INDEX y = get_local_id(1), k = get_local_id(0);
  size_t row = get_global_id(1) * FOURIER_SIDE;
#pragma unroll
  for (INDEX side = 0; side < 2; ++side) {
    INDEX x = k + side * FOURIER_HALF, to = nibble_reversed(y) * FOURIER_PITCH + nibble_reversed(x);
    re[to] = in[2 * (row + x)], im[to] = in[2 * (row + x) + 1];
  }
  for (INDEX span = 1; span < FOURIER_SIDE; span *= 2) {
    SYNC;
    line_butterfly(re + y * FOURIER_PITCH, im + y * FOURIER_PITCH, 1, twiddles, span, k);
  }
  for (INDEX span = 1; span < FOURIER_SIDE; span *= 2) {
    SYNC;
    line_butterfly(re + y, im + y, FOURIER_PITCH, twiddles, span, k);
  }
  SYNC;
#pragma unroll
  for (INDEX side = 0; side < 2; ++side) {
    INDEX x = k + side * FOURIER_HALF;
    out[2 * (row + x)] = re[y * FOURIER_PITCH + x], out[2 * (row + x) + 1] = im[y * FOURIER_PITCH + x];
  }
}

#define CODE_LENGTH 512
#define CODE_PAIRS (CODE_LENGTH / 2)
uchar channel_input(global const uchar *message, int slot) { return slot < 0 ? 0 : message[slot]; }

KERNEL(CODE_PAIRS, 1) polar(global const uchar *in, global const int *slots, ulong length, global uchar *out) {
  local uchar code[CODE_LENGTH];
  INDEX l = get_local_id(0);
  size_t block = get_group_id(0);
  uchar odd = channel_input(in + block * length, slots[2 * l + 1]);
  code[2 * l] = channel_input(in + block * length, slots[2 * l]) ^ odd, code[2 * l + 1] = odd;
  for (INDEX span = 2; span < CODE_PAIRS; span *= 2) {
    SYNC;
    INDEX a = 2 * l - (l & (span - 1));
    code[a] ^= code[a + span];
  }
  SYNC;
  out[block * CODE_LENGTH + l] = code[l] ^ code[l + CODE_PAIRS];
  out[block * CODE_LENGTH + l + CODE_PAIRS] = code[l + CODE_PAIRS];
}

#define BASES 80
#define BASE_MATCH 2
#define BASE_MISMATCH (-3)
#define GAP_OPENING 5
#define GAP_EXTENSION 2
KERNEL(BASES, 1) gotoh(global const uchar *reads, global const uchar *genome, ulong length, global int *out) {
  local int scores[2][BASES + 1], gaps[2][BASES + 1], bests[BASES];
  INDEX l = get_local_id(0);
  global const uchar *stretch = genome + get_group_id(0) * length;
  uchar base = reads[get_global_id(0)];
  int score = 0, diagonal = 0, gap_across = 0, best = 0;
  if (l < 2) scores[l][0] = gaps[l][0] = 0;
  for (INDEX step = 0; step < (INDEX)length + BASES - 1; ++step) {
    SYNC;
    INDEX now = step % 2;
    if (step >= l && step - l < (INDEX)length) {
      int above = scores[1 - now][l], gap_down = max(gaps[1 - now][l] - GAP_EXTENSION, above - GAP_OPENING);
      int paired = diagonal + (base == stretch[step - l] ? BASE_MATCH : BASE_MISMATCH);
      gap_across = max(gap_across - GAP_EXTENSION, score - GAP_OPENING);
      score = max(max(paired, 0), max(gap_across, gap_down));
      diagonal = above, best = max(best, score);
      scores[now][l + 1] = score, gaps[now][l + 1] = gap_down;
    }
  }
  bests[l] = best;
  SYNC;
  if (l != 0) return;
  for (INDEX i = 1; i < BASES; ++i) best = max(best, bests[i]);
  out[get_group_id(0)] = best;
}

#define SENTENCE 24
#define PRODUCTIONS 8
KERNEL(SENTENCE, 1) cyk(global const int *words, global const int *grammar, global int *out) {
  local int chart[SENTENCE][SENTENCE], rules[3 * PRODUCTIONS];
  INDEX l = get_local_id(0);
  if (l < 3 * PRODUCTIONS) rules[l] = grammar[l];
  chart[0][l] = words[get_global_id(0)];
  for (INDEX length = 2; length <= SENTENCE; ++length) {
    SYNC;
    if (l + length <= SENTENCE) {
      int symbols = 0;
      for (INDEX split = 1; split < length; ++split) {
        int left = chart[split - 1][l], right = chart[length - split - 1][l + split];
#pragma unroll
        for (INDEX r = 0; r < PRODUCTIONS; ++r)
          symbols |= (left & rules[3 * r + 1]) && (right & rules[3 * r + 2]) ? rules[3 * r] : 0;
      }
      chart[length - 1][l] = symbols;
    }
  }
  SYNC;
  out[get_global_id(0)] = chart[l][0];
}

#define MATCHERS 192
#define LOOKBACK 32
#define LONGEST_MATCH 18
#define IN_VIEW (LOOKBACK + MATCHERS + LONGEST_MATCH)
KERNEL(MATCHERS, 1) lzmatch(global const uchar *in, ulong n, global ushort *out) {
  local uchar text[IN_VIEW];
  INDEX l = get_local_id(0);
  ulong first = get_group_id(0) * MATCHERS, own = get_global_id(0);
  for (INDEX i = l; i < IN_VIEW; i += MATCHERS) {
    ulong at = first + i - LOOKBACK;
    text[i] = at < n ? in[at] : 0;
  }
  SYNC;
  if (own >= n) return;
  INDEX farthest = min(own, (ulong)LOOKBACK), limit = min(n - own, (ulong)LONGEST_MATCH), longest = 0, found = 0;
  for (INDEX distance = 1; distance <= farthest; ++distance) {
    INDEX length = 0;
    while (length < limit && text[LOOKBACK + l + length] == text[LOOKBACK + l + length - distance]) ++length;
    if (length > longest) longest = length, found = distance;
  }
  out[own] = longest << 8 | found;
}

#define CHECKERS 128
#define ADLER_PRIME 65521u
KERNEL(CHECKERS, 1) adler(global const uchar *in, global const int *starts, global uint *out) {
  local uint plains[CHECKERS], weighteds[CHECKERS];
  size_t packet = get_group_id(0);
  INDEX l = get_local_id(0), start = starts[packet], length = starts[packet + 1] - start;
  uint plain = 0, weighted = 0;
  for (INDEX i = l; i < length; i += CHECKERS) plain += in[start + i], weighted += (uint)(length - i) * in[start + i];
  plains[l] = plain, weighteds[l] = weighted;
  for (INDEX active = CHECKERS / 2; active > 0; active /= 2) {
    SYNC;
    if (l < active) plains[l] += plains[l + active], weighteds[l] += weighteds[l + active];
  }
  if (l == 0) out[packet] = (weighteds[0] + (uint)length) % ADLER_PRIME << 16 | (plains[0] + 1) % ADLER_PRIME;
}

#define TRIANGLE 20
#define RIGHT_SIDES 12
KERNEL(RIGHT_SIDES, TRIANGLE) trisolve(global const double *matrices, global const double *sides, global double *out) {
  local double lower[TRIANGLE][TRIANGLE], solved[TRIANGLE][RIGHT_SIDES];
  INDEX y = get_local_id(1), x = get_local_id(0);
  size_t row = get_global_id(1);
  for (INDEX j = x; j < y; j += RIGHT_SIDES) lower[y][j] = matrices[row * TRIANGLE + j];
  double value = sides[row * RIGHT_SIDES + x], diagonal = matrices[row * TRIANGLE + y];
  for (INDEX k = 0; k < TRIANGLE; ++k) {
    if (y == k) solved[k][x] = value /= diagonal;
    SYNC;
    if (y > k) value -= lower[y][k] * solved[k][x];
  }
  out[row * RIGHT_SIDES + x] = value;
}

#define EXP_SIDE 10
#define TAYLOR_TERMS 6
#define SQUARINGS 4
float product_entry(local const float *row, local const float *column) {
  float sum = 0;
#pragma unroll
  for (INDEX k = 0; k < EXP_SIDE; ++k) sum += row[k] * column[k * EXP_SIDE];
  return sum;
}

KERNEL(EXP_SIDE, EXP_SIDE) matrixexp(global const float *in, global float *out) {
  local float scaled[EXP_SIDE][EXP_SIDE], result[2][EXP_SIDE * EXP_SIDE];
  INDEX y = get_local_id(1), x = get_local_id(0), now = 0;
  size_t at = get_global_id(1) * EXP_SIDE + x;
  float own = scaled[y][x] = in[at] / (1 << SQUARINGS), value = (y == x) + own / TAYLOR_TERMS;
  for (int term = TAYLOR_TERMS - 1; term > 0; --term, now = 1 - now) {
    result[now][y * EXP_SIDE + x] = value;
    SYNC;
    value = (y == x) + product_entry(scaled[y], &result[now][x]) / term;
  }
  for (int i = 0; i < SQUARINGS; ++i, now = 1 - now) {
    result[now][y * EXP_SIDE + x] = value;
    SYNC;
    value = product_entry(&result[now][y * EXP_SIDE], &result[now][x]);
  }
  out[at] = value;
}

#define SURVEYORS 96
#define SURVEY_TREE 64
KERNEL(SURVEYORS, 1) welford(global const double *in, ulong width, global double *out) {
  local double counts[SURVEYORS], means[SURVEYORS], spreads[SURVEYORS];
  INDEX l = get_local_id(0);
  size_t row = get_group_id(0);
  double count = 0, mean = 0, spread = 0;
  for (INDEX i = l; i < (INDEX)width; i += SURVEYORS) {
    double value = in[row * width + i], step = value - mean;
    count += 1, mean += step / count, spread += step * (value - mean);
  }
  counts[l] = count, means[l] = mean, spreads[l] = spread;
  for (INDEX active = SURVEY_TREE; active > 0; active /= 2) {
    SYNC;
    INDEX other = l + active;
    if (l < active && other < SURVEYORS) {
      double both = counts[l] + counts[other], step = means[other] - means[l], share = counts[other] / fmax(both, 1.0);
      spreads[l] += spreads[other] + step * step * counts[l] * share, means[l] += step * share, counts[l] = both;
    }
  }
  if (l == 0) out[2 * row] = means[0], out[2 * row + 1] = spreads[0] / counts[0];
}

#define CORNER_ROWS 10
#define CORNER_COLUMNS 24
KERNEL(CORNER_COLUMNS, CORNER_ROWS) harris(global const uchar *in, ulong height, ulong width, global float *out) {
  local float p[CORNER_ROWS + 4][CORNER_COLUMNS + 4];
  local float across[CORNER_ROWS + 2][CORNER_COLUMNS + 2], down[CORNER_ROWS + 2][CORNER_COLUMNS + 2];
  INDEX y = get_local_id(1), x = get_local_id(0);
  int top = (int)get_group_id(1) * CORNER_ROWS - 2, left = (int)get_group_id(0) * CORNER_COLUMNS - 2;
  for (int i = y; i < CORNER_ROWS + 4; i += CORNER_ROWS)
    for (int j = x; j < CORNER_COLUMNS + 4; j += CORNER_COLUMNS)
      p[i][j] = in[clamp(top + i, 0, (int)height - 1) * (INDEX)width + clamp(left + j, 0, (int)width - 1)];
  SYNC;
  for (INDEX i = y; i < CORNER_ROWS + 2; i += CORNER_ROWS)
    for (INDEX j = x; j < CORNER_COLUMNS + 2; j += CORNER_COLUMNS) {
      across[i][j] = p[i][j + 2] - p[i][j] + 2 * (p[i + 1][j + 2] - p[i + 1][j]) + p[i + 2][j + 2] - p[i + 2][j];
      down[i][j] = p[i + 2][j] - p[i][j] + 2 * (p[i + 2][j + 1] - p[i][j + 1]) + p[i + 2][j + 2] - p[i][j + 2];
    }
  SYNC;
  if (get_global_id(1) >= height || get_global_id(0) >= width) return;
  float xx = 0, xy = 0, yy = 0;
#pragma unroll
  for (INDEX i = 0; i < 3; ++i)
#pragma unroll
    for (INDEX j = 0; j < 3; ++j) {
      float dx = across[y + i][x + j], dy = down[y + i][x + j];
      xx += dx * dx, xy += dx * dy, yy += dy * dy;
    }
  out[get_global_id(1) * width + get_global_id(0)] = xx * yy - xy * xy - 0.04f * (xx + yy) * (xx + yy);
}

#define THUMBNAIL 28
KERNEL(THUMBNAIL, 1) summedarea(global const uchar *in, global int *out) {
  local int sums[THUMBNAIL][THUMBNAIL + 1];
  INDEX l = get_local_id(0);
  size_t first = get_group_id(0) * THUMBNAIL * THUMBNAIL;
  int down = 0, along = 0;
  for (INDEX y = 0; y < THUMBNAIL; ++y) sums[y][l] = down += in[first + y * THUMBNAIL + l];
  SYNC;
  for (INDEX x = 0; x < THUMBNAIL; ++x) sums[l][x] = along += sums[l][x];
  SYNC;
  for (INDEX y = 0; y < THUMBNAIL; ++y) out[first + y * THUMBNAIL + l] = sums[y][l];
}

#define VERTICES 500
#define OUT_EDGES 3
#define EXPLORERS 64
#define UNVISITED VERTICES
KERNEL(EXPLORERS, 1) bfs(global const int *in, global int *out) {
  local int hops[VERTICES], waiting[VERTICES], tail;
  INDEX l = get_local_id(0);
  size_t first = get_group_id(0) * VERTICES;
  for (INDEX v = l; v < VERTICES; v += EXPLORERS) hops[v] = v == 0 ? 0 : UNVISITED;
  if (l == 0) waiting[0] = 0, tail = 1;
  for (int depth = 1, head = 0, end = 1; head < end; ++depth) {
    SYNC;
    for (INDEX i = head + l; i < end; i += EXPLORERS) {
      global const int *edges = in + (first + waiting[i]) * OUT_EDGES;
      for (INDEX e = 0; e < OUT_EDGES; ++e) {
        int next = edges[e];
        if (atomic_min(&hops[next], depth) == UNVISITED) waiting[atomic_inc(&tail)] = next;
      }
    }
    SYNC;
    head = end, end = tail;
  }
  for (INDEX v = l; v < VERTICES; v += EXPLORERS) out[first + v] = hops[v];
}

#define SAMPLERS 128
#define SAMPLED_EACH 8
#define SAMPLED (SAMPLERS * SAMPLED_EACH)
#define CLASSES (SAMPLERS / 2)
int place_within(local const int *keys, INDEX start, INDEX end, INDEX own) {
  int key = keys[own], place = start;
  for (INDEX i = start; i < end; ++i) place += (keys[i] < key) | ((keys[i] == key) & (i < own));
  return place;
}

int class_of(local const int *splitters, int key) {
  int found = 0;
#pragma unroll
  for (int leap = CLASSES / 2; leap > 0; leap /= 2) found += splitters[found + leap] <= key ? leap : 0;
  return found;
}

KERNEL(SAMPLERS, 1) samplesort(global const int *in, global int *out) {
  local int classed[SAMPLED], splitters[CLASSES], sizes[CLASSES], starts[CLASSES + 1];
  INDEX l = get_local_id(0);
  size_t first = get_group_id(0) * SAMPLED;
  int keys[SAMPLED_EACH], classes[SAMPLED_EACH], arrivals[SAMPLED_EACH];
#pragma unroll
  for (INDEX k = 0; k < SAMPLED_EACH; ++k) keys[k] = in[first + k * SAMPLERS + l];
  classed[l] = keys[0];
  if (l < CLASSES) sizes[l] = 0;
  SYNC;
  int place = place_within(&classed[0], 0, SAMPLERS, l);
  if (place % 2 == 0) splitters[place / 2] = keys[0];
  SYNC;
#pragma unroll
  for (INDEX k = 0; k < SAMPLED_EACH; ++k) {
    classes[k] = class_of(&splitters[0], keys[k]);
    arrivals[k] = atomic_inc(&sizes[classes[k]]);
  }
  SYNC;
  if (l == 0) {
    int total = starts[0] = 0;
    for (INDEX c = 0; c < CLASSES; ++c) starts[c + 1] = total += sizes[c];
  }
  SYNC;
#pragma unroll
  for (INDEX k = 0; k < SAMPLED_EACH; ++k) classed[starts[classes[k]] + arrivals[k]] = keys[k];
  SYNC;
#pragma unroll
  for (INDEX k = 0; k < SAMPLED_EACH; ++k) {
    int start = starts[classes[k]], end = starts[classes[k] + 1];
    out[first + place_within(&classed[0], start, end, start + arrivals[k])] = keys[k];
  }
}

#define WEIGHERS 256
#define WEIGHED 4
#define TOP_WEIGHT_BIT (1 << 13)
typedef struct { int at[WEIGHED]; } Weights;

Weights weights_from(global const int *column) {
  Weights own;
#pragma unroll
  for (INDEX k = 0; k < WEIGHED; ++k) own.at[k] = column[k * WEIGHERS];
  return own;
}

int mass_from(Weights own, int cut) {
  int mass = 0;
#pragma unroll
  for (INDEX k = 0; k < WEIGHED; ++k) mass += own.at[k] >= cut ? own.at[k] : 0;
  return mass;
}

void keep_from(Weights own, int cut, global int *column) {
#pragma unroll
  for (INDEX k = 0; k < WEIGHED; ++k) column[k * WEIGHERS] = own.at[k] >= cut ? own.at[k] : 0;
}

KERNEL(WEIGHERS, 1) nucleus(global const int *in, ulong mass, global int *out) {
  local int masses[2][WEIGHERS];
  INDEX l = get_local_id(0), now = 0;
  size_t at = get_group_id(0) * WEIGHERS * WEIGHED + l;
  Weights own = weights_from(in + at);
  int cut = 0;
  for (int bit = TOP_WEIGHT_BIT; bit > 0; bit /= 2, now = 1 - now) {
    masses[now][l] = mass_from(own, cut + bit);
    SYNC;
    for (INDEX active = WEIGHERS / 2; active > 1; active /= 2) {
      if (l < active) masses[now][l] += masses[now][l + active];
      SYNC;
    }
    if (masses[now][0] + masses[now][1] >= (int)mass) cut += bit;
  }
  keep_from(own, cut, out + at);
}

#define LEE_LENGTH 256
#define LEE_PAIRS (LEE_LENGTH / 2)
void fold_block(local const float *from, local float *to, global const float *secants, INDEX span, INDEX pair) {
  INDEX i = pair & (span - 1), block = 2 * (pair - i);
  float a = from[block + i], b = from[block + 2 * span - 1 - i];
  to[block + i] = a + b, to[block + span + i] = (a - b) * secants[span + i];
}

void weave_block(local const float *from, local float *to, INDEX span, INDEX pair) {
  INDEX i = pair & (span - 1), even = 2 * pair - i, odd = even + span;
  to[2 * pair] = from[even], to[2 * pair + 1] = from[odd] + (i + 1 < span ? from[odd + 1] : 0);
}

KERNEL(LEE_PAIRS, 1) leecosine(global const float *in, global const float *secants, global float *out) {
  local float values[2][LEE_LENGTH];
  INDEX l = get_local_id(0), now = 0;
  size_t first = get_group_id(0) * LEE_LENGTH;
  float a = in[first + l], b = in[first + LEE_LENGTH - 1 - l];
  values[0][l] = a + b, values[0][LEE_PAIRS + l] = (a - b) * secants[LEE_PAIRS + l];
  for (INDEX span = LEE_PAIRS / 2; span > 0; span /= 2, now = 1 - now) {
    SYNC;
    fold_block(&values[now][0], &values[1 - now][0], secants, span, l);
  }
  for (INDEX span = 2; span < LEE_PAIRS; span *= 2, now = 1 - now) {
    SYNC;
    weave_block(&values[now][0], &values[1 - now][0], span, l);
  }
  SYNC;
  out[first + 2 * l] = values[now][l];
  out[first + 2 * l + 1] = values[now][LEE_PAIRS + l] + (l + 1 < LEE_PAIRS ? values[now][LEE_PAIRS + l + 1] : 0);
}

#define RADON_SIDE 32
#define RADON_CELLS (RADON_SIDE * RADON_SIDE)
#define RADON_ROWS 8
typedef struct { int flatter, steeper; } LineSums;

LineSums joined_lines(local const int *sums, INDEX span, INDEX pair, INDEX x) {
  INDEX slope = pair & (span - 1), upper = (2 * pair - slope) * RADON_SIDE, lower = upper + span * RADON_SIDE;
  int above = sums[upper + x], flatter = sums[lower + (x + slope) % RADON_SIDE];
  return (LineSums){above + flatter, above + sums[lower + (x + slope + 1) % RADON_SIDE]};
}

KERNEL(RADON_SIDE, RADON_ROWS) radon(global const int *in, global int *out) {
  local int sums[2][RADON_CELLS];
  INDEX y = get_local_id(1), x = get_local_id(0), now = 0;
  size_t first = get_group_id(1) * RADON_CELLS;
#pragma unroll
  for (INDEX k = 0; k < RADON_SIDE / 2; k += RADON_ROWS) {
    INDEX upper = 2 * (y + k) * RADON_SIDE, lower = upper + RADON_SIDE;
    int above = in[first + upper + x];
    sums[0][upper + x] = above + in[first + lower + x];
    sums[0][lower + x] = above + in[first + lower + (x + 1) % RADON_SIDE];
  }
  for (INDEX span = 2; span < RADON_SIDE / 2; span *= 2, now = 1 - now) {
    SYNC;
#pragma unroll
    for (INDEX k = 0; k < RADON_SIDE / 2; k += RADON_ROWS) {
      INDEX i = 2 * (y + k) * RADON_SIDE + x;
      LineSums lines = joined_lines(&sums[now][0], span, y + k, x);
      sums[1 - now][i] = lines.flatter, sums[1 - now][i + RADON_SIDE] = lines.steeper;
    }
  }
  SYNC;
#pragma unroll
  for (INDEX k = 0; k < RADON_SIDE / 2; k += RADON_ROWS) {
    size_t at = first + 2 * (y + k) * RADON_SIDE + x;
    LineSums lines = joined_lines(&sums[now][0], RADON_SIDE / 2, y + k, x);
    out[at] = lines.flatter, out[at + RADON_SIDE] = lines.steeper;
  }
}

#define READINGS 128
#define FLAT_STEPS 5
float best_gain(local const float *gains, local const float *totals, int last) {
  float best = gains[last], total = totals[last];
  for (int before = 0; before < last; ++before) {
    float sum = total - totals[before];
    best = max(best, gains[before] + sum * sum / (last - before));
  }
  return best;
}

KERNEL(READINGS, 1) stepfit(global const float *in, global float *out) {
  local float totals[READINGS], gains[2][READINGS];
  INDEX l = get_local_id(0);
  totals[l] = in[get_global_id(0)];
  SYNC;
  if (l == 0) {
    float total = 0;
    for (INDEX i = 0; i < READINGS; ++i) totals[i] = total += totals[i];
  }
  SYNC;
  float gain = totals[l] * totals[l] / (l + 1);
  for (INDEX steps = 1; steps < FLAT_STEPS; ++steps) {
    gains[steps % 2][l] = gain;
    SYNC;
    gain = best_gain(&gains[steps % 2][0], &totals[0], l);
  }
  out[get_global_id(0)] = gain;
}

#define CLIMBERS 160
KERNEL(CLIMBERS, 1) increasing(global const int *in, global int *out) {
  local int values[CLIMBERS], lengths[CLIMBERS];
  INDEX l = get_local_id(0);
  int own = values[l] = in[get_global_id(0)], length = 1;
  for (INDEX k = 0; k < CLIMBERS - 1; ++k) {
    if (l == k) lengths[k] = length;
    SYNC;
    if (l > k && own > values[k]) length = max(length, lengths[k] + 1);
  }
  out[get_global_id(0)] = length;
}

#define RS_WORDS 8
#define RS_BYTES 204
#define SYNDROMES 16
#define FIELD 256
int syndrome_of(local const uchar *word, local const uchar *powers,
                local const uchar *logs, int root) {
  int sum = 0;
  for (INDEX i = 0; i < RS_BYTES; ++i) sum = (sum ? powers[logs[sum] + root] : 0) ^ word[i];
  return sum;
}

KERNEL(SYNDROMES, RS_WORDS) reedsolomon(global const uchar *in, global const uchar *field, ulong n, global uchar *out) {
  local uchar words[RS_WORDS][RS_BYTES], powers[FIELD + SYNDROMES], logs[FIELD];
  INDEX y = get_local_id(1), root = get_local_id(0);
  size_t word = get_global_id(1);
  for (INDEX i = y * SYNDROMES + root; i < FIELD + SYNDROMES; i += RS_WORDS * SYNDROMES) {
    uchar power = powers[i] = field[i];
    if (i < FIELD - 1) logs[power] = i;
  }
  if (word < n)
    for (INDEX i = root; i < RS_BYTES; i += SYNDROMES) words[y][i] = in[word * RS_BYTES + i];
  SYNC;
  if (word < n) out[word * SYNDROMES + root] = syndrome_of(&words[y][0], &powers[0], &logs[0], root);
}

#define PERIODS 128
#define SHORTEST_PERIOD 32
#define HEARD 160
#define EARSHOT (HEARD + SHORTEST_PERIOD + PERIODS)
uint lag_score(local const short *sound, INDEX lag) {
  uint sum = 0;
  for (INDEX i = 0; i < HEARD; ++i) sum += abs(sound[i] - sound[i + SHORTEST_PERIOD + lag]);
  return sum * PERIODS + lag;
}

KERNEL(PERIODS, 1) pitch(global const short *in, global short *out) {
  local short sound[EARSHOT];
  local uint scores[PERIODS];
  INDEX l = get_local_id(0);
  size_t frame = get_group_id(0);
  for (INDEX i = l; i < EARSHOT; i += PERIODS) sound[i] = in[frame * HEARD + i];
  SYNC;
  uint best = scores[l] = lag_score(&sound[0], l);
  for (INDEX active = PERIODS / 2; active > 0; active /= 2) {
    SYNC;
    if (l < active) scores[l] = best = min(best, scores[l + active]);
  }
  if (l == 0) out[frame] = SHORTEST_PERIOD + best % PERIODS;
}

#define EIGEN_SIDE 16
#define EIGEN_PAIRS (EIGEN_SIDE / 2)
#define EIGEN_ROUNDS (8 * (EIGEN_SIDE - 1))
typedef struct { double cosine, sine; int p, q; } Givens;

Givens rotation_for(local const double *a, int turn, int pair) {
  int others = EIGEN_SIDE - 1, p = (turn + pair) % others, q = pair == 0 ? others : (turn + others - pair) % others;
  double off = a[p * EIGEN_SIDE + q], tangent = 0;
  if (fabs(off) > 1e-15) {
    double gap = a[q * EIGEN_SIDE + q] - a[p * EIGEN_SIDE + p];
    tangent = 2 * off / (gap + copysign(sqrt(gap * gap + 4 * off * off), gap));
  }
  double cosine = 1 / sqrt(1 + tangent * tangent);
  return (Givens){cosine, tangent * cosine, p, q};
}

void rotate_block(local double *a, Givens rows, Givens columns) {
  local double *upper = a + rows.p * EIGEN_SIDE, *lower = a + rows.q * EIGEN_SIDE;
  int p = columns.p, q = columns.q;
  double pp = rows.cosine * upper[p] - rows.sine * lower[p], pq = rows.cosine * upper[q] - rows.sine * lower[q];
  double qp = rows.sine * upper[p] + rows.cosine * lower[p], qq = rows.sine * upper[q] + rows.cosine * lower[q];
  upper[p] = columns.cosine * pp - columns.sine * pq, upper[q] = columns.sine * pp + columns.cosine * pq;
  lower[p] = columns.cosine * qp - columns.sine * qq, lower[q] = columns.sine * qp + columns.cosine * qq;
}

void store_eigenvalue(local const double *a, INDEX own, global double *sorted) {
  double value = a[own * (EIGEN_SIDE + 1)];
  int place = 0;
  for (INDEX i = 0; i < EIGEN_SIDE; ++i) {
    double other = a[i * (EIGEN_SIDE + 1)];
    place += other < value || (other == value && i < own);
  }
  sorted[place] = value;
}

KERNEL(EIGEN_PAIRS, EIGEN_PAIRS) jacobi(global const double *in, global double *out) {
  local double a[EIGEN_SIDE * EIGEN_SIDE];
  local Givens rotations[EIGEN_PAIRS];
  INDEX y = get_local_id(1), x = get_local_id(0), l = y * EIGEN_PAIRS + x;
  size_t matrix = get_group_id(1);
#pragma unroll
  for (INDEX i = 0; i < EIGEN_SIDE * EIGEN_SIDE; i += EIGEN_PAIRS * EIGEN_PAIRS)
    a[i + l] = in[matrix * EIGEN_SIDE * EIGEN_SIDE + i + l];
  for (int turn = 0; turn < EIGEN_ROUNDS; ++turn) {
    SYNC;
    if (y == 0) rotations[x] = rotation_for(&a[0], turn, x);
    SYNC;
    rotate_block(&a[0], rotations[y], rotations[x]);
  }
  SYNC;
  if (l < EIGEN_SIDE) store_eigenvalue(&a[0], l, out + matrix * EIGEN_SIDE);
}

#define ROOTS 48
#define MOST_SWEEPS 40
#define AT_REST 1e-18
typedef struct { double re, im; } Root;

Root root_product(Root a, Root b) { return (Root){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }

Root root_correction(local const double *coefficients, local const Root *roots, INDEX own) {
  Root z = roots[own], value = {1, 0}, product = {1, 0};
  for (INDEX i = 0; i < ROOTS; ++i) {
    value = root_product(value, z), value.re += coefficients[i];
    Root difference = {i == own ? 1 : z.re - roots[i].re, z.im - roots[i].im};
    product = root_product(product, difference);
  }
  double scale = 1 / (product.re * product.re + product.im * product.im);
  return root_product(value, (Root){product.re * scale, -product.im * scale});
}

KERNEL(ROOTS, 1) durandkerner(global const double *in, global const double *guesses, global double *out) {
  local double coefficients[ROOTS];
  local Root roots[2][ROOTS];
  local int last_move[2];  // a sweep's number, so that it needs no clearing
  INDEX l = get_local_id(0);
  size_t at = get_global_id(0);
  Root own = {guesses[2 * l], guesses[2 * l + 1]};
  coefficients[l] = in[at], roots[0][l] = own;
  if (l < 2) last_move[l] = 0;
  SYNC;
  for (int sweep = 1; sweep <= MOST_SWEEPS; ++sweep) {
    int now = sweep % 2;
    Root move = root_correction(&coefficients[0], &roots[1 - now][0], l);
    own.re -= move.re, own.im -= move.im, roots[now][l] = own;
    if (move.re * move.re + move.im * move.im > AT_REST) atomic_xchg(&last_move[now], sweep);
    SYNC;
    if (last_move[now] != sweep) break;
  }
  out[2 * at] = own.re, out[2 * at + 1] = own.im;
}

#define SSIM_TILE 16
#define SSIM_WINDOW 5
#define SSIM_SIDE (SSIM_TILE + SSIM_WINDOW - 1)
typedef struct { float a, b, squares, products; } PairSums;

PairSums sums_along(local const float *a, local const float *b) {
  PairSums sums = {0, 0, 0, 0};
#pragma unroll
  for (INDEX i = 0; i < SSIM_WINDOW; ++i)
    sums.a += a[i], sums.b += b[i], sums.squares += a[i] * a[i] + b[i] * b[i], sums.products += a[i] * b[i];
  return sums;
}

float similarity_below(local const PairSums *top) {
  float a = 0, b = 0, squares = 0, products = 0, share = 1.0f / (SSIM_WINDOW * SSIM_WINDOW);
#pragma unroll
  for (INDEX i = 0; i < SSIM_WINDOW; ++i) {
    PairSums row = top[i * SSIM_TILE];
    a += row.a, b += row.b, squares += row.squares, products += row.products;
  }
  a *= share, b *= share;
  float variances = squares * share - a * a - b * b, covariance = products * share - a * b;
  return (2 * a * b + 6.5f) * (2 * covariance + 58.5f) / ((a * a + b * b + 6.5f) * (variances + 58.5f));
}

KERNEL(SSIM_TILE, SSIM_TILE)
ssim(global const float *truth, global const float *copy, ulong height, ulong width, global float *out) {
  local float a[SSIM_SIDE][SSIM_SIDE], b[SSIM_SIDE][SSIM_SIDE], scores[SSIM_TILE * SSIM_TILE];
  local PairSums rows[SSIM_SIDE * SSIM_TILE];
  INDEX y = get_local_id(1), x = get_local_id(0), l = y * SSIM_TILE + x;
  size_t top = get_group_id(1) * SSIM_TILE, left = get_group_id(0) * SSIM_TILE;
  for (INDEX i = y; i < SSIM_SIDE; i += SSIM_TILE)
    for (INDEX j = x; j < SSIM_SIDE; j += SSIM_TILE) {
      size_t at = (top + i) * width + left + j;
      bool inside = top + i < height && left + j < width;
      a[i][j] = inside ? truth[at] : 0, b[i][j] = inside ? copy[at] : 0;
    }
  SYNC;
  for (INDEX i = y; i < SSIM_SIDE; i += SSIM_TILE) rows[i * SSIM_TILE + x] = sums_along(&a[i][x], &b[i][x]);
  SYNC;
  bool whole = top + y + SSIM_WINDOW <= height && left + x + SSIM_WINDOW <= width;
  float score = scores[l] = whole ? similarity_below(&rows[l]) : 0;
  for (INDEX active = SSIM_TILE * SSIM_TILE / 2; active > 0; active /= 2) {
    SYNC;
    if (l < active) scores[l] = score += scores[l + active];
  }
  if (l == 0) out[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = score;
}

#define CITY_ROWS 8
#define CITY_COLUMNS 32
#define CITY_AXES 32
float axis_or_zero(global const float *points, size_t count, size_t axes, size_t point, size_t axis) {
  return point < count && axis < axes ? points[point * axes + axis] : 0;
}

KERNEL(CITY_COLUMNS, CITY_ROWS)
cityblock(global const float *from, global const float *to, ulong rows, ulong columns, ulong axes, global float *out) {
  local float starts[CITY_ROWS][CITY_AXES], ends[CITY_AXES][CITY_COLUMNS + 1];
  INDEX y = get_local_id(1), x = get_local_id(0);
  size_t row = get_global_id(1), column = get_global_id(0), left = get_group_id(0) * CITY_COLUMNS;
  float sum = 0;
  for (size_t first = 0; first < axes; first += CITY_AXES) {
    if (first > 0) SYNC;
    starts[y][x] = axis_or_zero(from, rows, axes, row, first + x);
#pragma unroll
    for (INDEX k = 0; k < CITY_COLUMNS; k += CITY_ROWS)
      ends[x][y + k] = axis_or_zero(to, columns, axes, left + y + k, first + x);
    SYNC;
#pragma unroll
    for (INDEX axis = 0; axis < CITY_AXES; ++axis) sum += fabs(starts[y][axis] - ends[axis][x]);
  }
  if (row < rows && column < columns) out[row * columns + column] = sum;
}

#define FACETS 512
#define CANVAS_TILE 16
#define NO_FACET FACETS
bool spans_tile(int a, int b, int c, int start) {
  return max(max(a, b), c) >= start && min(min(a, b), c) < start + CANVAS_TILE;
}

bool near_tile(global const int *facet, int top, int left) {
  return spans_tile(facet[0], facet[2], facet[4], left) && spans_tile(facet[1], facet[3], facet[5], top);
}

bool inside_edge(global const int *from, global const int *to, int y, int x) {
  return (to[0] - from[0]) * (y - from[1]) > (to[1] - from[1]) * (x - from[0]);
}

int first_cover(global const int *facets, local const int *listed, int count, int y, int x) {
  int first = NO_FACET;
  for (int i = 0; i < count; ++i) {
    global const int *a = facets + 6 * listed[i], *b = a + 2, *c = a + 4;
    if (inside_edge(a, b, y, x) && inside_edge(b, c, y, x) && inside_edge(c, a, y, x))
      first = min(first, listed[i]);
  }
  return first;
}

KERNEL(CANVAS_TILE, CANVAS_TILE) raster(global const int *facets, ulong width, global int *out) {
  local int listed[FACETS], count[1];
  INDEX l = get_local_id(1) * CANVAS_TILE + get_local_id(0);
  int top = get_group_id(1) * CANVAS_TILE, left = get_group_id(0) * CANVAS_TILE;
  if (l == 0) count[0] = 0;
  SYNC;
#pragma unroll
  for (INDEX k = 0; k < FACETS; k += CANVAS_TILE * CANVAS_TILE)
    if (near_tile(facets + 6 * (k + l), top, left)) listed[atomic_inc(count)] = k + l;
  SYNC;
  size_t row = get_global_id(1), column = get_global_id(0);
  out[row * width + column] = first_cover(facets, &listed[0], count[0], row, column);
}
