// A function with a SIMD width holds scalar code, which the back end widens.
// EXPECT: register r80
PIN(2560) simd<int, 16> pin;
SYCL_ESIMD_VECTORIZE(16) SYCL_ESIMD_FUNCTION void nothing() {}
void body(int *p) {
  pin.copy_from(p);
  nothing();
  (pin + 1).copy_to(p);
}
