// A pin is a vector.
// EXPECT: error scalar_pin scalar
PIN(2560) int scalar_pin;
void body(int *p) {
  scalar_pin = p[0];
  p[1] = scalar_pin;
}
