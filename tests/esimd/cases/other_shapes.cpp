// Pins of other lanes and lengths.
// EXPECT: register r80 r84
PIN(2560) simd<float, 24> floats;
PIN(2688) simd<unsigned char, 64> bytes;
void body(int *p) {
  floats = simd<int, 24>(p) & 255;
  bytes = p[30];
  bytes[p[31] & 63] = 9;
  simd<float, 24> old = floats;
  floats = old * 2.0f;
  floats[1] = int(bytes[5]);
  simd<int, 24>(floats + old).copy_to(p);
}
