// r2 on tgllp, where the arguments start, and r1 on pvc.
// EXPECT: error argument_pin
PIN(64) simd<int, 16> argument_pin;
void body(int *p) {
  argument_pin.copy_from(p);
  (argument_pin + 1).copy_to(p);
}
