// The local copy is dead before its own pin is written.
// EXPECT: register r80 r96
// COPIES: 0
PIN(2560) simd<int, 16> pin;
PIN(3072) simd<int, 16> other;
void body(int *p) {
  pin.copy_from(p);
  simd<int, 16> old = pin;
  other.copy_from(p + 16);
  pin = old + other;
  pin.copy_to(p + 32);
  pin *= 3;
  pin.copy_to(p);
}
