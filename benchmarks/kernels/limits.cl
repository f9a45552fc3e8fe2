// What the device can do at best. Each kernel comes in several widths, as devices differ in which is fastest.
#define CHAINS 12
#define STEPS 1024

#define KERNELS(width, type)                                                  \
  kernel void copy##width(global const type *in, global type *out) {          \
    out[get_global_id(0)] = in[get_global_id(0)];                             \
  }                                                                           \
  kernel void multiply_add##width(global const type *in, global type *out) {  \
    type factor = in[get_global_id(0)], chains[CHAINS], sum = 0;              \
    _Pragma("unroll") for (int c = 0; c < CHAINS; ++c) chains[c] = factor + c; \
    _Pragma("unroll 16") for (int step = 0; step < STEPS; ++step)             \
      _Pragma("unroll") for (int c = 0; c < CHAINS; ++c) chains[c] = fma(chains[c], factor, factor); \
    _Pragma("unroll") for (int c = 0; c < CHAINS; ++c) sum += chains[c];      \
    out[get_global_id(0)] = sum;                                              \
  }

KERNELS(1, float)
KERNELS(4, float4)
KERNELS(8, float8)
