#include "samples/support/data.hpp"

#include <oneapi/tbb/parallel_for.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <cmath>

namespace samples {

std::uint64_t noise(unsigned stream, std::size_t index) {
  return XXH3_64bits_withSeed(&index, sizeof index, stream);
}

float uniform(unsigned stream, std::size_t index, float low, float high) {
  return low + (high - low) * 0x1p-24f * static_cast<float>(noise(stream, index) >> 40);
}

void in_parallel(std::size_t count, std::size_t grain,
                 const std::function<void(std::size_t, std::size_t)>& body) {
  if (count <= grain) return body(0, count);
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain),
                    [&](const auto& part) { body(part.begin(), part.end()); });
}

bool close(double actual, double expected, double tolerance) {
  return std::abs(actual - expected) <= tolerance * std::max(1.0, std::abs(expected));
}

bool holds(std::size_t count, std::size_t most, const std::function<bool(std::size_t)>& correct) {
  if (count == 0) return true;
  const std::size_t stride = most >= count ? 1 : count / most;
  std::atomic<bool> all = correct(0) && correct(count - 1);
  in_parallel(count / stride, 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (!correct(stride == 1 ? i : i * stride + noise(0, i) % stride)) all = false;
    }
  });
  return all;
}

int side_of(std::size_t elements) {
  return static_cast<int>(std::lround(std::sqrt(static_cast<double>(elements))));
}

}  // namespace samples
