// Lanes are read and written at constant and computed positions.
// EXPECT: register r80
PIN(2560) simd<int, 16> pin;
void body(int *p) {
  pin.copy_from(p);
  int old = pin[3];
  pin[3] = 7;
  pin[p[16] & 15] += old;
  p[17] = pin[p[18] & 15];
  pin.copy_to(p);
}
