constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void images(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0) % 4, get_global_id(0) / 4);
  float4 sum = read_imagef(in, nearest, at + (int2)(1, 0)) + read_imagef(in, sampler, convert_float2(at) + 0.5f);
  write_imagef(out, at, sum + get_image_width(in));
}

kernel void printing(float x, long big) {
  printf("[%5s|%d|%.2f|%ld|%v2hlu|100%%?\"]\n", "a%b", (char)-3, x, big, (uint2)(1, 2));
}
