// The back end aborts on a pin in a function that it widens.
// EXPECT: register r80
PIN(2560) simd<int, 16> pin;
SYCL_ESIMD_VECTORIZE(16) SYCL_ESIMD_FUNCTION void increment() { pin += 1; }
SYCL_ESIMD_VECTORIZE(8) SYCL_ESIMD_FUNCTION void nothing() {}
void body(int *p) {
  pin.copy_from(p);
  increment();
  nothing();
  pin.copy_to(p);
}
