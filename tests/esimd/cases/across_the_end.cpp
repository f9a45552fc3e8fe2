// Its first half is in the register file of pvc.
// EXPECT: error last_pin 8160
PIN(8160) simd<int, 16> last_pin;
void body(int *p) {
  last_pin.copy_from(p);
  (last_pin + 1).copy_to(p);
}
