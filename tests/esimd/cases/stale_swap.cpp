// Two pins are swapped through references.
// EXPECT: register r80 r96
// COPIES: 1
PIN(2560) simd<int, 16> left;
PIN(3072) simd<int, 16> right;
void exchange(simd<int, 16> &a, simd<int, 16> &b) {
  simd<int, 16> kept = a;
  a = b;
  b = kept;
}
void body(int *p) {
  left.copy_from(p);
  right.copy_from(p + 16);
  exchange(left, right);
  (left - right).copy_to(p);
}
