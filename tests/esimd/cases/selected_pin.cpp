// One of two pins, or a local, is written and read.
// EXPECT: register r80 r96
PIN(2560) simd<int, 16> a;
PIN(3072) simd<int, 16> b;
void body(int *p) {
  simd<int, 16> local(p + 32);
  a.copy_from(p);
  b.copy_from(p + 16);
  (p[0] & 1 ? a : b) += 5;
  simd<int, 16> *chosen = p[1] & 1 ? &a : p[1] & 2 ? &b : &local;
  *chosen *= chosen == &b ? 2 : 3;
  (a + (b << 1) - local).copy_to(p);
}
