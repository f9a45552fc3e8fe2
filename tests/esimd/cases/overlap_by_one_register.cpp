// The second half of one pin is the first half of the next.
// EXPECT: error wide_pin next_pin 2624
PIN(2560) simd<int, 32> wide_pin;
PIN(2624) simd<int, 32> next_pin;
void body(int *p) {
  wide_pin.copy_from(p);
  next_pin = wide_pin + 1;
  next_pin.copy_to(p);
}
