// The SYCL host program. It serves the commands that benchmarks/launcher.py writes to its standard input:
//
//   array BYTES\n<data>    add a pointer argument; the last one is the output
//   scalar VALUE           add an integer argument
//   clear                  drop the arguments
//   run KERNEL COUNT GROUPS... GROUP_SIZE...    answer with COUNT times in ms on a line, then the output's bytes
//   device                 answer with the device's name on a line
#pragma once
#include <sycl/sycl.hpp>

#include <chrono>
#include <cstring>
#include <functional>
#include <iostream>
#include <map>
#include <sstream>
#include <vector>

constexpr auto local_fence = sycl::access::fence_space::local_space;

namespace host {

using Words = std::vector<size_t>;
inline std::map<std::string, std::function<void(sycl::handler &, const Words &shape, const Words &arguments)>> kernels;

template <int N> sycl::range<N> range_at(const size_t *words) {
  sycl::range<N> result;
  for (int i = 0; i < N; ++i) result[i] = words[i];
  return result;
}

template <int N, class... Parameters>
bool enrol(const char *name, void (*submit)(sycl::handler &, sycl::nd_range<N>, Parameters...)) {
  kernels[name] = [=](sycl::handler &h, const Words &shape, const Words &arguments) {
    auto groups = range_at<N>(&shape.at(0)), size = range_at<N>(&shape.at(N));
    size_t next = 0;
    std::tuple<Parameters...> values{(Parameters)arguments.at(next++)...};
    std::apply([&](auto... each) { submit(h, {groups * size, size}, each...); }, values);
  };
  return true;
}

}  // namespace host

#define COMMAND_GROUP(name, dimensions, ...)                                        \
  class name;                                                                       \
  void submit_##name(sycl::handler &, sycl::nd_range<dimensions>, __VA_ARGS__);     \
  const bool enrolled_##name = host::enrol(#name, submit_##name);                   \
  void submit_##name(sycl::handler &h, sycl::nd_range<dimensions> items, __VA_ARGS__)

// The braces that follow are a command group, with the handler `h` and the nd_range `items`.
#define ND_RANGE(name, dimensions, ...) COMMAND_GROUP(name##_nd, dimensions, __VA_ARGS__)

#define HIERARCHICAL(name, dimensions, ...)             \
  COMMAND_GROUP(name##_hier, dimensions, __VA_ARGS__) { \
    h.parallel_for_work_group<name##_hier>(items.get_group_range(), items.get_local_range(), [=](sycl::group<dimensions> g)
#define END ); }

int main() {
  sycl::queue q;
  host::Words arguments;
  std::vector<char *> arrays;
  size_t output_bytes = 0;
  for (std::string line; std::getline(std::cin, line); std::cout.flush()) {
    std::istringstream words(line);
    std::string command, kernel;
    words >> command;
    if (command == "array") {
      words >> output_bytes;
      arrays.push_back(sycl::malloc_shared<char>(output_bytes, q));
      std::cin.read(arrays.back(), output_bytes);
      arguments.push_back(size_t(arrays.back()));
    } else if (command == "scalar") {
      words >> arguments.emplace_back();
    } else if (command == "clear") {
      for (char *array : arrays) sycl::free(array, q);
      arrays.clear(), arguments.clear();
    } else if (command == "run") {
      int count;
      words >> kernel >> count;
      host::Words shape(std::istream_iterator<size_t>(words), {});
      auto &submit = host::kernels.at(kernel);
      while (count--) {
        std::memset(arrays.back(), 0xff, output_bytes);  // NaN or -1: an element left unwritten fails the check
        auto start = std::chrono::steady_clock::now();
        q.submit([&](sycl::handler &h) { submit(h, shape, arguments); }).wait();
        std::cout << std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() << ' ';
      }
      std::cout.put('\n').write(arrays.back(), output_bytes);
    } else if (command == "device") {
      std::cout << q.get_device().get_info<sycl::info::device::name>() << '\n';
    }
  }
}
