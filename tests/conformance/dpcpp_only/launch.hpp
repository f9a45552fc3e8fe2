// A launch of G groups of L items, and the output of a stream.
#pragma once
#include "../check.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <unistd.h>

namespace check {

constexpr int G = 3, L = 12, N = G * L;
using group = sycl::group<1>;
using item = sycl::h_item<1>;

template <class F> void launch(sycl::handler &h, F kernel) {
  h.parallel_for_work_group(sycl::range<1>(G), sycl::range<1>(L), kernel);
}
template <class F> void launch(env &e, F kernel) {
  e.q.submit([&](sycl::handler &h) { launch(h, kernel); }).wait();
}

// Compares the lines that `action` writes to standard output with `want`, in any order.
template <class F> void prints(const char *what, F action, std::vector<std::string> want) {
  std::fflush(stdout);
  std::FILE *file = std::tmpfile();
  int saved = dup(1);
  dup2(fileno(file), 1);
  action();
  std::fflush(stdout);
  dup2(saved, 1);
  std::rewind(file);
  std::vector<std::string> got;
  for (char line[256]; std::fgets(line, sizeof line, file);) got.emplace_back(line, std::strcspn(line, "\n"));
  std::sort(got.begin(), got.end());
  std::sort(want.begin(), want.end());
  if (got == want) return;
  std::printf("FAIL %s printed:", what);
  for (auto &line : got) std::printf(" [%s]", line.c_str());
  std::puts("");
  std::fflush(stdout);
  std::_Exit(1);
}

} // namespace check
