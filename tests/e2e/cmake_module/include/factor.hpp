constexpr int factor = 1234;
