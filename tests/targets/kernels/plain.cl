// OpenCL C 1.2, which clang compiles for every target.
typedef struct { int bias; float scale; int spare[6]; } Settings;
constant float weights[3] = {0.25f, 0.5f, 0.25f};

static float smooth(local const float *tile, int i) {
  float sum = 0;
  for (int n = 0; n < 3; n++) sum += weights[n] * tile[(i + n) % 16];
  return sum;
}

kernel void blur(global const float *in, global float *out, global int *count, Settings settings) {
  local float tile[16];
  size_t i = get_local_id(0);
  tile[i] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = fabs(smooth(tile, i)) * settings.scale + settings.bias;
  atomic_inc(count);
}
