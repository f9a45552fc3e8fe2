// The end of this pin does not fit in an int.
// EXPECT: error huge_pin 2147483616
PIN(2147483616) simd<int, 16> huge_pin;
void body(int *p) {
  huge_pin.copy_from(p);
  (huge_pin + 1).copy_to(p);
}
