// Of a whole pin, only a number that is computed from two elements outlives a write.
// EXPECT: register r80
// COPIES: 1
PIN(2560) simd<int, 16> pin;
void body(int *p) {
  pin.copy_from(p);
  int product = pin[3] * pin[p[48] & 15];
  pin.copy_from(p + 16);
  (pin + product).copy_to(p);
}
