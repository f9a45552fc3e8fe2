// r1 on tgllp, and r0 on pvc.
// EXPECT: error header_pin 32
PIN(32) simd<int, 16> header_pin;
void body(int *p) {
  header_pin.copy_from(p);
  (header_pin + 1).copy_to(p);
}
