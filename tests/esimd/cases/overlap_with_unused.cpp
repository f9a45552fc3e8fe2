// A pin that nothing uses takes no registers.
// EXPECT: register r80
PIN(2560) simd<int, 16> used;
PIN(2560) simd<int, 16> unused;
void body(int *p) {
  used.copy_from(p);
  (used + 1).copy_to(p);
}
