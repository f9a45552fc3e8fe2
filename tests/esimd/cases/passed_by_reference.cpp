// The address passes through a result, a struct, a lambda and a noinline function.
// EXPECT: register r80
PIN(2560) simd<int, 16> pin;
struct view {
  simd<int, 16> &target;
};
simd<int, 16> &the_pin() { return pin; }
__attribute__((noinline)) void add(const view &to, int amount) { to.target += amount; }
void body(int *p) {
  view whole{the_pin()};
  auto twice = [&](int amount) { add(whole, amount), add(whole, amount); };
  pin.copy_from(p);
  twice(p[16]);
  pin.copy_to(p);
}
