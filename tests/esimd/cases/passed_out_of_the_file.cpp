// A function that is not in view cannot be inlined.
// EXPECT: error lent_pin elsewhere
PIN(2560) simd<int, 16> lent_pin;
SYCL_EXTERNAL SYCL_ESIMD_FUNCTION void elsewhere(simd<int, 16> &);
void body(int *p) {
  elsewhere(lent_pin);
  lent_pin.copy_to(p);
}
