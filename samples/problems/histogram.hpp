// Counts bytes into 256 bins, with local and then global atomics.
#pragma once

#include <array>
#include <atomic>

#include "samples/problems/tiles.hpp"

namespace samples::histogram {

inline constexpr const char* kSource = R"(
kernel void histogram(global const uchar* data, global uint* bins, uint n, uint tile) {
  local uint counts[256];
  uint id = get_local_id(0), first = get_group_id(0) * tile;
  counts[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint k = id; k < tile; k += 256) {
    if (first + k < n) atomic_inc(&counts[data[first + k]]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[id], counts[id]);
})";

inline constexpr std::size_t kBins = 256;

/// The mean of two random bytes, so the middle bins are the fullest.
inline std::uint8_t byte_at(std::size_t i) {
  const std::uint64_t bits = noise(1, i);
  return static_cast<std::uint8_t>((bits % 256 + (bits >> 56)) / 2);
}

inline std::vector<unsigned> counts(std::span<const std::uint8_t> data) {
  std::array<std::atomic<unsigned>, kBins> total{};
  in_parallel(data.size(), 1 << 20, [&](std::size_t begin, std::size_t end) {
    std::array<unsigned, kBins> part{};
    for (std::size_t i = begin; i < end; ++i) ++part[data[i]];
    for (std::size_t bin = 0; bin < kBins; ++bin) total[bin] += part[bin];
  });
  return {total.begin(), total.end()};
}

}  // namespace samples::histogram
