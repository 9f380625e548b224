// The hidden arguments of a rewritten kernel.
//
// After the user's parameters comes one PieceFrame by value, and then one `long` for each global
// pointer, constant pointer or pipe in order, which the kernel adds to that pointer in bytes. A
// piece is enqueued with the grid's number of dimensions and no global offset.
#pragma once

#include "scheduler/grid.hpp"

namespace yoke::kernels {

struct PieceFrame {
  /// The global id and the group id of the piece's first work-item.
  scheduler::Index3 first_item;
  scheduler::Index3 first_group;
  /// The whole launch.
  scheduler::Index3 global_size;
  scheduler::Index3 group_count;
  scheduler::Index3 global_offset;
  std::uint64_t padding = 0;
};

/// The frame of the piece that starts at the work-group `first_group`.
inline PieceFrame piece_frame(const scheduler::Grid& grid, const scheduler::Index3& first_group) {
  return {grid.items({first_group, first_group}).begin, first_group, grid.global, grid.whole().end,
          grid.offset};
}

}  // namespace yoke::kernels
