// Escape counts of the Mandelbrot set: no input, and very uneven work.
#pragma once

#include <yoke/range.hpp>

#include "samples/support/data.hpp"

namespace samples::mandelbrot {

inline constexpr const char* kSource = R"(
// Without fused multiply-adds, every device draws exactly the same picture.
#pragma OPENCL FP_CONTRACT OFF
kernel void mandelbrot(global int* counts, int width, int first_row, int rows, float pitch,
                       int limit) {
  int column = get_global_id(0), row = get_global_id(1);
  if (column >= width || row >= rows) return;
  float cr = -2.1f + column * pitch, ci = -1.4f + (first_row + row) * pitch;
  float zr = 0, zi = 0;
  int count = 0;
  while (count < limit && zr * zr + zi * zi <= 4) {
    float next = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = next;
    ++count;
  }
  counts[row * width + column] = count;
})";

inline constexpr int kLimit = 256;
inline float pitch(int side) { return 2.8f / static_cast<float>(side); }

inline yoke::NDRange range(int width, int rows) {
  return yoke::NDRange({round_up(width, 32), round_up(rows, 8)}).local({32, 8});
}

inline int count_at(std::size_t pixel, int side) {
  const std::size_t row = pixel / side;
  const float cr = -2.1f + static_cast<float>(pixel % side) * pitch(side);
  const float ci = -1.4f + static_cast<float>(row) * pitch(side);
  int count = 0;
  for (float zr = 0, zi = 0; count < kLimit && zr * zr + zi * zi <= 4; ++count) {
    zi = 2 * std::exchange(zr, zr * zr - zi * zi + cr) * zi + ci;
  }
  return count;
}

inline bool verify(std::span<const int> counts, int side, std::size_t most = kEvery) {
  return holds(counts.size(), most, [&](std::size_t i) { return counts[i] == count_at(i, side); });
}

}  // namespace samples::mandelbrot
