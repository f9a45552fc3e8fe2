// A table of pointers that is indexed at run time stays in memory.
// EXPECT: error listed_pin address
PIN(2560) simd<int, 16> listed_pin;
void body(int *p) {
  simd<int, 16> local = 0;
  simd<int, 16> *table[] = {&listed_pin, &local};
  table[p[0] & 1]->copy_to(p);
}
