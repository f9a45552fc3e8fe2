// Pointers whose space is known only at run time, and memory seen through several types. OpenCL C 2.0.
typedef struct { int *where; int weight; } Held;
typedef struct { char tag; float scale; long offset; short pair[2]; } Settings;
constant int primes[5] = {2, 3, 5, 7, 11};

__attribute__((noinline)) static int bump(int *p, int amount) { return *p += amount; }

kernel void mixed(global int *data, global int *out) {
  local int shared[16];
  int own[2] = {100, 200};
  int i = get_local_id(0);
  shared[i] = 10 * i;
  int *p = i % 3 == 0 ? (int *)&data[i] : i % 3 == 1 ? (int *)&shared[i] : (int *)&own[i & 1];
  *p += 1;
  int found = (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0);
  out[i] = 10 * (data[i] + shared[i] + own[0] + own[1]) + found;
}

kernel void stored(global int *data, global int *out) {
  local int shared[16];
  local Held table[16];
  int i = get_local_id(0);
  shared[i] = -i;
  table[i] = (Held){i % 4 == 0 ? 0 : i & 1 ? (int *)&data[i] : (int *)&shared[i], i};
  barrier(CLK_LOCAL_MEM_FENCE);
  Held other = table[15 - i];
  out[i] = other.where ? *other.where * other.weight : 777;
}

kernel void calls(global int *data, global int *out) {
  local int shared[16];
  int i = get_local_id(0), own = 5;
  shared[i] = i;
  out[i] = bump(&data[i], 1) + bump(&shared[i], 2) + bump(&own, i);
}

kernel void punning(global float *reals, global int *out) {
  int i = get_global_id(0);
  global int __attribute__((may_alias)) *wholes = (global int *)reals;
  reals[i] = 1.0f;
  wholes[i] += 1 << 23;
  out[i] = reals[i];
}

kernel void by_value(Settings settings, float3 shift, char small, constant int *weights, local int *scratch,
                     global float *out) {
  int i = get_global_id(0);
  scratch[i] = primes[i % 5] * weights[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = settings.tag + settings.scale * scratch[15 - i] + settings.offset + settings.pair[i & 1] + shift.z + small;
}

kernel void copies(global const int *data, global int *out, int count) {
  int i = get_global_id(0), window[40];
  __builtin_memset(window, 1, sizeof window);
  for (int n = 0; n < 16; n++) window[n] = data[n];
  __builtin_memmove(window + 2, window, count * sizeof(int));
  out[i] = window[i + 4];
}

kernel void vectors(global const float *in, global float *out, global half *halves) {
  int i = get_global_id(0);
  vstore3(vload3(i, in + 1).zxy * 2, i, out);
  vstore_half_rtz(vload_half(i, halves) + in[i] / 1024, i, halves);
}

// Its name is also that of a builtin.
kernel __attribute__((reqd_work_group_size(16, 1, 1))) void step(global int *out) { out[get_global_id(0)] = 1; }

constant int evens[2] = {2, 4};
constant int *constant rows[2] = {primes + 3, evens};
typedef struct { constant int *constant *rows; int bonus; } Indirect;
constant Indirect indirect[2] = {{rows, 100}, {rows + 1, 200}};

kernel void tables(constant int *weights, global int *out) {
  int i = get_global_id(0);
  out[i] = rows[i & 1][i >> 1 & 1] + indirect[i >> 3].rows[0][1] * indirect[i >> 3].bonus + weights[i];
}
