// The back end would take this for r80.
// EXPECT: error wrapped_pin 68096
PIN(68096) simd<int, 16> wrapped_pin;
void body(int *p) {
  wrapped_pin.copy_from(p);
  (wrapped_pin + 1).copy_to(p);
}
