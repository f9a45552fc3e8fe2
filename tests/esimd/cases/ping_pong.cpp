// Two pointers to pins are swapped round a loop.
// EXPECT: register r80 r96
PIN(2560) simd<int, 16> a;
PIN(3072) simd<int, 16> b;
void body(int *p) {
  a.copy_from(p);
  b.copy_from(p + 16);
  simd<int, 16> *from = &a, *to = &b;
  for (int steps = p[0] & 7; steps; --steps) {
    *to += *from;
    simd<int, 16> *written = to;
    to = from;
    from = written;
  }
  (*from - *to * 2).copy_to(p);
}
