#include "runtime/execution/geometry.hpp"

#include <fmt/format.h>

#include <bit>

namespace yoke::core {
namespace {

using scheduler::Grid;
using scheduler::Index3;

constexpr std::uint64_t kMostItems = std::uint64_t{1} << 48;
constexpr std::uint64_t kLargestOffset = std::uint64_t{1} << 62;

Index3 widened(const Sizes& sizes, unsigned dimensions, const char* what, std::uint64_t rest) {
  if (sizes.count != dimensions) {
    throw ArgumentError(fmt::format("the {} has {} dimensions, but the global size has {}", what,
                                    sizes.count, dimensions));
  }
  Index3 result{rest, rest, rest};
  std::copy_n(sizes.values.begin(), dimensions, result.begin());
  return result;
}

/// The largest divisor of `size` that is a multiple of `step` and at most `most`, or 0.
std::uint64_t divisor(std::uint64_t size, std::uint64_t most, std::uint64_t step) {
  std::uint64_t candidate = std::min(size, most) / step * step;
  while (candidate > 0 && size % candidate != 0) candidate -= step;
  return candidate;
}

/// Few distinct sizes, since PoCL compiles for each, and small ones for a small launch, so that
/// it still spreads over the cores. A kernel that cannot see its groups may end in a short one.
Index3 pick_local(const Core& core, const KernelChoice& choice, const Grid& grid) {
  const std::uint64_t items = volume(grid.global);
  std::uint64_t budget = items >= 16384 ? 256 : items >= 512 ? 64 : 8;
  Index3 limits{budget, budget, budget};
  const scheduler::Team settled = choice.kernel->program->settled();
  for (const auto& device : core.devices) {
    if (!scheduler::has(choice.devices, device->slot)) continue;
    for (unsigned d = 0; d < 3; ++d)
      limits[d] = std::min(limits[d], device->hardware().max_items[d]);
    budget = std::min(budget, device->hardware().max_group);
    if (scheduler::has(settled, device->slot) && choice.kernel->on(device->slot).max_group > 0) {
      budget = std::min(budget, choice.kernel->on(device->slot).max_group);
    }
  }
  const bool must_divide = choice.kernel->signature().summary.sees_groups;
  Index3 local{1, 1, 1};
  for (unsigned d = 0; d < grid.dimensions; ++d) {
    const std::uint64_t size = std::max<std::uint64_t>(grid.global[d], 1);
    const std::uint64_t most = std::max<std::uint64_t>(std::min(budget, limits[d]), 1);
    if (must_divide) {
      local[d] = divisor(size, most, 32) >= 64 ? divisor(size, most, 32) : divisor(size, most, 1);
    } else if (size <= most) {
      local[d] = size;
    } else {
      const std::uint64_t whole = divisor(size, most, std::max<std::uint64_t>(most / 8, 1));
      local[d] = whole >= most / 2 && whole > 0 ? whole : most;
    }
    budget = std::bit_floor(budget / local[d]);
  }
  return local;
}

}  // namespace

std::string describe(const Index3& sizes, unsigned dimensions) {
  return fmt::to_string(fmt::join(sizes.begin(), sizes.begin() + dimensions, " x "));
}

void check_extent(const Grid& grid) {
  if (double(grid.global[0]) * double(grid.global[1]) * double(grid.global[2]) > kMostItems ||
      std::ranges::max(grid.global) > kMostItems ||
      std::ranges::max(grid.offset) > kLargestOffset) {
    throw ArgumentError(fmt::format(
        "the global size {} at offset {} is too large; the limits are 2^48 work-items "
        "and offsets of 2^62",
        describe(grid.global, grid.dimensions), describe(grid.offset, grid.dimensions)));
  }
}

Grid make_grid(const Core& core, const KernelChoice& choice, const NDRange& range) {
  Grid grid;
  grid.dimensions = range.global_size().count;
  grid.global = widened(range.global_size(), grid.dimensions, "global size", 1);
  if (range.global_offset())
    grid.offset = widened(*range.global_offset(), grid.dimensions, "offset", 0);
  const auto text = [&](const Index3& sizes) { return describe(sizes, grid.dimensions); };
  check_extent(grid);

  const std::optional<Index3>& required = choice.kernel->signature().summary.required_local;
  if (range.local_size()) {
    grid.local = widened(*range.local_size(), grid.dimensions, "local size", 1);
  } else if (required) {
    std::copy_n(required->begin(), grid.dimensions, grid.local.begin());
  } else {
    grid.local = pick_local(core, choice, grid);
    return grid;
  }
  if (required && grid.local != *required && choice.kernel->signature().variants.size() == 1) {
    throw ArgumentError(fmt::format("the local size is {}, but {} requires {}", text(grid.local),
                                    choice.kernel->name(), describe(*required, 3)));
  }
  for (unsigned d = 0; d < 3; ++d) {
    if (grid.local[d] > 0 && grid.global[d] % grid.local[d] == 0) continue;
    throw ArgumentError(fmt::format("the local size {} does not divide the global size {}",
                                    text(grid.local), text(grid.global)));
  }
  return grid;
}

}  // namespace yoke::core
