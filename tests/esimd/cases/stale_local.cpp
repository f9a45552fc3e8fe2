// A local copy outlives a write.
// EXPECT: register r80
// COPIES: 1
PIN(2560) simd<int, 16> pin;
void body(int *p) {
  pin.copy_from(p);
  simd<int, 16> old = pin;
  pin.copy_from(p + 16);
  (old ^ pin).copy_to(p);
}
