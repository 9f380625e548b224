// C = A B for square row-major matrices, in tiles of local memory.
#pragma once

#include <yoke/range.hpp>

#include "samples/support/data.hpp"

namespace samples::gemm {

inline constexpr const char* kSource = R"(
#define TILE 16
kernel void gemm(global const float* a, global const float* b, global float* c, int n) {
  local float a_tile[TILE][TILE], b_tile[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1);
  int column = get_group_id(0) * TILE + x, row = get_group_id(1) * TILE + y;
  float sum = 0;
  for (int t = 0; t < n; t += TILE) {
    a_tile[y][x] = a[row * n + t + x];
    b_tile[y][x] = b[(t + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
})";

inline constexpr std::size_t kTile = 16;
inline std::size_t order_for(std::size_t elements) { return round_up(side_of(elements), kTile); }

inline yoke::NDRange range(std::size_t n, std::size_t rows) {
  return yoke::NDRange({n, rows}).local({kTile, kTile});
}

inline float a_at(std::size_t i) { return uniform(1, i, -1, 1); }
inline float b_at(std::size_t i) { return uniform(2, i, -1, 1); }

inline bool verify(std::span<const float> a, std::span<const float> b, std::span<const float> c,
                   std::size_t n, std::size_t most = kEvery) {
  return holds(c.size(), most, [&](std::size_t i) {
    const std::size_t row = i / n, column = i % n;
    double sum = 0;
    for (std::size_t k = 0; k < n; ++k) sum += double{a[row * n + k]} * b[k * n + column];
    return close(c[i], sum, 1e-3);
  });
}

}  // namespace samples::gemm
