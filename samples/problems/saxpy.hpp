// y = a * x + y
#pragma once

#include "samples/support/data.hpp"

namespace samples::saxpy {

inline constexpr const char* kSource = R"(
kernel void saxpy(float a, global const float* x, global float* y) {
  size_t i = get_global_id(0);
  y[i] = a * x[i] + y[i];
})";

inline constexpr float kA = 2.0f;
inline float x_at(std::size_t i) { return uniform(1, i, 0.5f, 1); }
inline float y_at(std::size_t i) { return uniform(2, i, -1, 1); }

/// Checks y after the kernel has run `launches` times.
inline bool verify(std::span<const float> y, int launches, std::size_t most = kEvery) {
  return holds(y.size(), most, [&](std::size_t i) {
    return close(y[i], double{kA} * launches * x_at(i) + y_at(i), 1e-7 * (launches + 4));
  });
}

}  // namespace samples::saxpy
