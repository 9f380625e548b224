// A dot product, as one partial sum for each work-group.
#pragma once

#include "samples/problems/tiles.hpp"

namespace samples::dot {

inline constexpr const char* kSource = R"(
kernel void dot_product(global const float* x, global const float* y, global float* partial,
                        uint n, uint tile) {
  local float sums[256];
  uint id = get_local_id(0), first = get_group_id(0) * tile;
  float sum = 0;
  for (uint k = id; k < tile; k += 256) {
    if (first + k < n) sum += x[first + k] * y[first + k];
  }
  sums[id] = sum;
  for (uint active = 128; active > 0; active >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) sums[id] += sums[id + active];
  }
  if (id == 0) partial[get_group_id(0)] = sums[0];
})";

inline float x_at(std::size_t i) { return uniform(1, i, 0, 1); }
inline float y_at(std::size_t i) { return uniform(2, i, 0, 1); }

/// Checks a sum over the elements [begin, end).
inline bool verify(float sum, std::size_t begin, std::size_t end) {
  double expected = 0;
  for (std::size_t i = begin; i < end; ++i) expected += double{x_at(i)} * y_at(i);
  return close(sum, expected, 1e-4);
}

}  // namespace samples::dot
