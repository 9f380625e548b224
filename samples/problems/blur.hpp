// A 5 x 5 binomial blur with clamped edges.
#pragma once

#include <algorithm>
#include <yoke/range.hpp>

#include "samples/support/data.hpp"
#include "samples/support/picture.hpp"

namespace samples::blur {

inline constexpr const char* kSource = R"(
constant uint weights[5] = {1, 4, 6, 4, 1};

kernel void blur(global const uchar4* in, global uchar4* out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  uint4 sum = 128;
  for (int dy = -2; dy <= 2; ++dy) {
    for (int dx = -2; dx <= 2; ++dx) {
      int at = clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1);
      sum += weights[dy + 2] * weights[dx + 2] * convert_uint4(in[at]);
    }
  }
  out[y * width + x] = convert_uchar4(sum >> 8);
})";

inline yoke::NDRange range(int width, int height) {
  return yoke::NDRange({round_up(width, 32), round_up(height, 8)}).local({32, 8});
}

/// A test card: sharp squares, a ramp and grain.
inline Pixel card_at(std::size_t i, int side) {
  const std::size_t x = i % side, y = i / side;
  return {static_cast<std::uint8_t>((x / 16 + y / 16) % 2 * 255),
          static_cast<std::uint8_t>(255 * y / side), static_cast<std::uint8_t>(noise(1, i)), 255};
}

inline bool verify(std::span<const Pixel> in, std::span<const Pixel> out, int width, int height,
                   std::size_t most = kEvery) {
  static constexpr std::array kWeights{1, 4, 6, 4, 1};
  return holds(out.size(), most, [&](std::size_t i) {
    std::array<int, 4> sums{};
    for (int tap = 0; tap < 25; ++tap) {
      const int x = std::clamp(static_cast<int>(i % width) + tap % 5 - 2, 0, width - 1);
      const int y = std::clamp(static_cast<int>(i / width) + tap / 5 - 2, 0, height - 1);
      for (int c = 0; c < 4; ++c) {
        sums[c] += kWeights[tap % 5] * kWeights[tap / 5] * in[y * width + x][c];
      }
    }
    return std::ranges::equal(out[i], sums, {}, {}, [](int sum) { return (sum + 128) / 256; });
  });
}

}  // namespace samples::blur
