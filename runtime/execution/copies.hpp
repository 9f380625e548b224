// Copies and fills as nodes of the graph. Each takes the bytes from wherever they are, and puts
// them where they are likely to be used.
#pragma once

#include "runtime/execution/host_work.hpp"

namespace yoke::core {

/// `slices` times `rows` runs of `width` bytes.
struct Extent {
  Bytes width = 0;
  Bytes rows = 1;
  Bytes slices = 1;

  Bytes bytes() const { return width * rows * slices; }
};

/// One end of a copy: in an allocation, or if there is none, in the caller's memory at `data`.
/// A pitch matters only if there is more than one row or slice, and rows do not overlap.
struct Block {
  std::shared_ptr<Allocation> allocation;
  std::byte* data = nullptr;
  Bytes offset = 0;
  Bytes row_pitch = 0;
  Bytes slice_pitch = 0;

  Region region(const Extent& extent) const {
    return Region(offset, offset + extent.width)
        .repeated(extent.rows, row_pitch)
        .repeated(extent.slices, slice_pitch);
  }
};

struct CopyOptions {
  /// Whether this thread does the work, before the call returns.
  bool blocking = false;
  std::span<const After> after{};
};

/// The blocks lie within their allocations and do not overlap.
std::shared_ptr<Node> submit_copy(Core& core, const Block& to, const Block& from,
                                  const Extent& extent, const CopyOptions& options = {});
/// The width is a multiple of the pattern's size.
std::shared_ptr<Node> submit_fill(Core& core, const Block& to, const Extent& extent,
                                  std::string pattern, const CopyOptions& options = {});

}  // namespace yoke::core
