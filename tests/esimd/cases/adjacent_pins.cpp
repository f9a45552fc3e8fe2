// Two pins that touch do not overlap.
// EXPECT: register r80 r82
PIN(2560) simd<int, 16> low;
PIN(2624) simd<int, 16> high;
void body(int *p) {
  low.copy_from(p);
  high.copy_from(p + 16);
  (low * high).copy_to(p);
}
