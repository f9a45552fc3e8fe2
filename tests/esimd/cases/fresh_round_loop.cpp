// An accumulator is updated in place.
// EXPECT: register r80
// COPIES: 0
PIN(2560) simd<int, 16> sum;
void body(int *p) {
  sum = 0;
  for (int row = 0, rows = 1 + (p[0] & 3); row < rows; ++row) sum += simd<int, 16>(p + 16 * row);
  sum.copy_to(p);
}
