// Max pooling: each output is the largest of a 2 x 2 block of the input.
#include "samples/bench/workload.hpp"
#include "samples/support/vectorised.hpp"

namespace samples::bench::pool_workload {

constexpr const char* kSource = R"(
kernel void pool(global const float* in, global float* out, int width) {
  size_t x = get_global_id(0), y = get_global_id(1);
  global const float* top = in + 4 * y * width + 2 * x;
  global const float* bottom = top + 2 * width;
  out[y * width + x] = fmax(fmax(top[0], top[1]), fmax(bottom[0], bottom[1]));
})";

float in_at(std::size_t i) { return uniform(1, i, -1, 1); }

template <class ValueAt>
float largest(const ValueAt& at, std::size_t x, std::size_t y, std::size_t width) {
  const std::size_t top = 4 * y * width + 2 * x, bottom = top + 2 * width;
  return std::max(std::max(at(top), at(top + 1)), std::max(at(bottom), at(bottom + 1)));
}

SAMPLES_VECTORISED void pool_rows(const Data& data, std::size_t width) {
  const auto in = data.as<float>(0), out = data.as<float>(1);
  for (std::size_t y = 0; y < out.size() / width; ++y) {
#pragma omp simd
    for (std::size_t x = 0; x < width; ++x)
      out[y * width + x] = largest([&](std::size_t i) { return in[i]; }, x, y, width);
  }
}

/// The size counts the input's elements.
Job make(std::size_t elements) {
  const std::size_t n = side_of(divide_up(elements, 4));
  return {.source = kSource,
          .kernel = "pool",
          .arrays = {input(4 * n * n, in_at).each(4 * n), output<float>(n * n).each(n)},
          .units = n,
          .launch =
              [n](auto& kernel, auto arrays, Call call) {
                kernel.launch({n, call.units.size()}, arrays[0], arrays[1], static_cast<int>(n));
              },
          .verify =
              [n](const Data& data) {
                return holds(n * n, kChecked, [&](std::size_t i) {
                  return close(data.as<float>(1)[i], largest(in_at, i % n, i / n, n), 0);
                });
              },
          .on_cpu = [n](const Data& data, Part) { pool_rows(data, n); }};
}

const Registration kRegistration("pool", {make, 128 * kMi});

}  // namespace samples::bench::pool_workload
