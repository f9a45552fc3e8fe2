// A low pin, but clear of the arguments.
// EXPECT: register r16
PIN(512) simd<int, 16> low_pin;
void body(int *p) {
  low_pin.copy_from(p);
  (low_pin + 1).copy_to(p);
}
