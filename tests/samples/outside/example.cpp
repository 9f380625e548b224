// A user's first program, built against an install.
#include <algorithm>
#include <iostream>
#include <vector>
#include <yoke/yoke.hpp>

constexpr const char* kSource = R"(
kernel void saxpy(float a, global const float* x, global float* y) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}
kernel void spread(global const float* now, global float* next, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1);
  next[y * w + x] = 1 + fmin(now[max(y - 1, 0) * w + x], now[min(y + 1, h - 1) * w + x]);
})";

int main() {
  const std::size_t n = 100'003, w = 64, h = 128;
  yoke::Runtime runtime;
  const yoke::Program program = runtime.build(kSource);
  const yoke::Kernel saxpy = program.kernel("saxpy"), step = program.kernel("spread");

  std::vector<float> x(n, 3), y(n, 1);
  auto done = saxpy.launch({n}, 2.0f, x, y);
  done.wait();
  std::cout << done.report() << '\n';

  yoke::Buffer<float> a = runtime.buffer<float>(w * h), b = runtime.buffer<float>(w * h);
  std::ranges::fill(a.write(), 1.0f);
  for (int i = 0; i < 1000; ++i) {
    step.launch(yoke::NDRange({w, h}).local({16, 16}), a, b, int{w}, int{h});
    std::swap(a, b);
  }

  // A split shows that the library found its helper.
  const bool right = done.report().split() && std::ranges::count(y, 7.0f) == n &&
                     std::ranges::count(a.read(), 1001.0f) == w * h;
  return right ? 0 : 1;
}
