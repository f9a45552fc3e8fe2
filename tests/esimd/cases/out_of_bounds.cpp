// A copy runs past the end of the pin.
// EXPECT: error small_pin bounds
PIN(2560) simd<int, 16> small_pin;
void body(int *p) { __builtin_memcpy(reinterpret_cast<char *>(&small_pin) + 48, p, 32); }
