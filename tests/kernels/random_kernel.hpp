// Random integer kernels that come with an interpreter, which tells what they really touch.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "scheduler/grid.hpp"

namespace yoke::testing {

/// One work-item of `kernel void NAME(global char* out, global const int* data, int p, int q)`.
struct WorkItem {
  static constexpr std::size_t kDataSize = 16;

  const scheduler::Grid& grid;
  scheduler::Index3 id;
  const std::array<std::int32_t, kDataSize>& data;
  std::int32_t p;
  std::int32_t q;

  /// The offsets into `out` that it has stored to.
  std::vector<std::int64_t> stores{};
  /// Loop iterations left. With none, the work-item was stopped before its end.
  int fuel = 400;
  std::vector<std::int64_t> variables{};
};

struct RandomKernel {
  std::string source;
  std::function<void(WorkItem&)> run;
};

/// Its arithmetic wraps at every width, and its loops need not end.
RandomKernel random_kernel(const std::string& name, std::mt19937_64& random);

}  // namespace yoke::testing
