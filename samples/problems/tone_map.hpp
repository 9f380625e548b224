// Turns a camera's 16-bit frames into display brightness.
#pragma once

#include <cmath>

#include "samples/support/data.hpp"

namespace samples::tone_map {

inline constexpr const char* kSource = R"(
kernel void tone_map(global const ushort* raw, global float* shown, float gain) {
  size_t i = get_global_id(0);
  float light = gain * (raw[i] + 1);
  shown[i] = powr(light / (1 + light), 1 / 2.2f);
})";

inline constexpr float kGain = 1e-4f;

inline std::uint16_t raw_at(int frame, std::size_t i) {
  return static_cast<std::uint16_t>(noise(frame, i));
}

inline bool verify(int frame, std::span<const float> shown, std::size_t most = kEvery) {
  return holds(shown.size(), most, [&](std::size_t i) {
    const double light = double{kGain} * (raw_at(frame, i) + 1);
    return close(shown[i], std::pow(light / (1 + light), 1 / 2.2), 1e-5);
  });
}

}  // namespace samples::tone_map
