// The back end would ignore this offset.
// EXPECT: error negative_pin -64
// DPC++ refuses this by itself.
PIN(-64) simd<int, 16> negative_pin;
void body(int *p) {
  negative_pin.copy_from(p);
  (negative_pin + 1).copy_to(p);
}
