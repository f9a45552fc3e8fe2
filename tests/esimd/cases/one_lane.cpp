// A vector of one lane stands in for a scalar.
// EXPECT: register r80
PIN(2560) simd<int, 1> single;
void body(int *p) {
  single = p[0];
  single += p[1];
  p[2] = single[0];
}
