// Registers are never initialised.
// EXPECT: error preset_pin initializer
// DPC++ refuses this by itself.
using lanes = int __attribute__((ext_vector_type(16)));
PIN(2560) lanes preset_pin = {1, 2, 3};
void body(int *p) { p[0] = preset_pin[p[1] & 15]; }
