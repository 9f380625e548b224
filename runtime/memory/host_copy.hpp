// Parallel copies within host memory.
#pragma once

#include "runtime/memory/host_memory.hpp"
#include "runtime/support/threads.hpp"

namespace yoke::core {

/// A larger copy passes through the caches and leaves nothing of use in them.
inline constexpr Bytes kCachedBytes = 32 << 20;
/// Below this, waking other threads takes longer than the copy.
inline constexpr Bytes kParallelBytes = 512 << 10;

/// Rows of `width` bytes, with a pitch for each side.
struct RowCopy {
  std::byte* to;
  Bytes to_pitch;
  const std::byte* from;
  Bytes from_pitch;
  Bytes width;
  Bytes rows;
  /// Whether the copy is part of one too large to stay in the caches.
  bool streaming = false;
};

void copy_rows(Threads& threads, const RowCopy& copy);

/// Copies `region` between two blocks that are laid out alike.
void copy_region(Threads& threads, std::byte* to, const std::byte* from, const Region& region);

/// Repeats `pattern` over `bytes` bytes, a multiple of its size.
void fill_bytes(Threads& threads, std::byte* to, Bytes bytes, std::string_view pattern);

}  // namespace yoke::core
