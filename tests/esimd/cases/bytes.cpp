// Parts of a pin are copied, filled and walked as other types.
// EXPECT: register r80
PIN(2560) simd<int, 16> pin;
void body(int *p) {
  pin.copy_from(p);
  char *bytes = reinterpret_cast<char *>(&pin);
  __builtin_memcpy(bytes + 6, p + 20, 10);
  __builtin_memset(bytes + 21, p[17], 5);
  __builtin_memmove(bytes + 32, bytes + 28, 16);
  __builtin_memcpy(p + 32, bytes + (p[16] & 31), 8);
  for (char *byte = bytes + 50; byte < bytes + 60; ++byte) *byte ^= 0x5a;
  pin.copy_to(p);
}
