// A callee that stays a call writes the pin.
// EXPECT: register r80
// COPIES: 1
PIN(2560) simd<int, 16> pin;
__attribute__((noinline)) void triple() { pin *= 3; }
void body(int *p) {
  pin.copy_from(p);
  simd<int, 16> old = pin;
  triple();
  (pin - old).copy_to(p);
}
