// Each kernel writes one number for each item. driver_faults.py knows what.
#define ID get_local_id(0)
#define KERNEL(name) kernel void name(global int *in, global int *out, int n)
#define RESULT out[get_global_id(0)]

KERNEL(divided_id) { RESULT = in[(long)((ID << 29) + (1L << 32)) >> 32]; } // (int)(ID / 8 + 1), as LLVM writes it
KERNEL(masked_id) { RESULT = in[3 * ID & 255]; }
KERNEL(narrow_id) { RESULT = in[(uchar)(ID + 250)]; }

KERNEL(local_value_outlives_barrier) {
  local int tile[128];
  tile[ID] = in[ID];
  barrier(CLK_LOCAL_MEM_FENCE);
  int mirrored = tile[127 - ID];
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[ID] = n;
  barrier(CLK_LOCAL_MEM_FENCE);
  RESULT = mirrored + tile[ID ^ 1];
}

KERNEL(global_value_outlives_barrier) {
  int old = in[get_global_id(0)];
  in[get_global_id(0)] = n;
  barrier(CLK_GLOBAL_MEM_FENCE);
  RESULT = old + in[get_global_id(0) ^ 1];
}

KERNEL(value_outlives_loop) {
  int old = in[get_global_id(0)];
  for (int round = 0; round < 1000; ++round) atomic_add(in + get_global_id(0), n);
  RESULT = old;
}

// An infinity in the first lane must not change the others.
KERNEL(neighbours_of_infinity) {
  float4 x = (float4)(n * INFINITY, (float3)(0.0025f * n)), cosine, sine = sincos(x, &cosine);
  RESULT = rint(1e4f * (sin(x).s1 + tan(x).s2 + sine.s3 + cos(x).s1 - cosine.s2));
}
