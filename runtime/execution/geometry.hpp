// From the user's NDRange to a grid of work-groups that the devices can run.
#pragma once

#include "runtime/execution/kernel_state.hpp"

namespace yoke::core {

/// Throws ArgumentError if the global size or the offset is beyond the limits.
void check_extent(const scheduler::Grid& grid);

/// Checks the range, and picks a local size if it has none. Throws ArgumentError.
scheduler::Grid make_grid(const Core& core, const KernelChoice& choice, const NDRange& range);

/// "16" or "16 x 16".
std::string describe(const scheduler::Index3& sizes, unsigned dimensions);

inline std::uint64_t volume(const scheduler::Index3& sizes) {
  return sizes[0] * sizes[1] * sizes[2];
}

}  // namespace yoke::core
