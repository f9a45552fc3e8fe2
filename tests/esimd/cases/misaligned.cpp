// Four bytes into a register.
// EXPECT: error odd_pin 2564
PIN(2564) simd<int, 16> odd_pin;
void body(int *p) {
  odd_pin.copy_from(p);
  (odd_pin + 1).copy_to(p);
}
