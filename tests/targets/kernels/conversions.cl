kernel void to_integers(global const float *in, global int *out) {
  int i = get_global_id(0);
  float x = in[i];
  vstore4((int4)(convert_int_sat_rte(x), convert_int_sat_rtp(x), convert_uchar_sat(x), convert_short_sat_rtn(x)), i, out);
}

kernel void to_floats(global const long *in, global float *out) {
  int i = get_global_id(0);
  long x = in[i];
  vstore4((float4)(convert_float_rtz(x), convert_float_rtp(x), convert_float_rtn(x), convert_uint_sat(x) >> 8), i, out);
}

kernel void lanes(global const float4 *in, global int4 *out) {
  int i = get_global_id(0);
  float4 x = in[i];
  int4 picked = shuffle((int4)(10, 20, 30, 40), (uint4)(i, i + 1, 7, 0));
  out[i] = select(picked, isnan(x), signbit(x) | isnan(x)) + any(isinf(x)) + rotate((int4)(i << 30), (int4)(2));
}
