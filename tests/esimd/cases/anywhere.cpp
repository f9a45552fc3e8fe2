// Pins at offset 0 overlap nothing, and a private global needs no pin.
// EXPECT: register r96
PIN(0) simd<int, 16> first;
PIN(0) simd<int, 16> second;
PIN(3072) simd<int, 16> fixed;
ESIMD_PRIVATE simd<int, 16> unpinned;
void body(int *p) {
  first.copy_from(p);
  second.copy_from(p + 16);
  unpinned = first - second;
  fixed = unpinned * first;
  (fixed + second).copy_to(p);
}
