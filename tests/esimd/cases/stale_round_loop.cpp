// A value from the iteration before.
// EXPECT: register r80
PIN(2560) simd<int, 16> pin;
void body(int *p) {
  simd<int, 16> previous(p + 16);
  pin.copy_from(p);
  for (int step = 0; step < 5; ++step) {
    simd<int, 16> current = pin;
    pin = current + previous;
    previous = current;
  }
  (pin ^ previous).copy_to(p);
}
