// Each call of a getter needs a copy of its own.
// EXPECT: register r80
// COPIES: 2
PIN(2560) simd<int, 16> pin;
__attribute__((noinline)) simd<int, 16> get() { return pin; }
void body(int *p) {
  pin.copy_from(p);
  simd<int, 16> first = get();
  pin.copy_from(p + 16);
  simd<int, 16> second = get();
  pin.copy_from(p + 32);
  (first * second - pin).copy_to(p);
}
