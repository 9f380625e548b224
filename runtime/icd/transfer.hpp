// The commands that move bytes, for buffers, images and shared virtual memory alike.
#pragma once

#include "runtime/icd/memory.hpp"
#include "runtime/icd/queue.hpp"

namespace yoke::icd {

/// No block of the program's own memory reaches further, so sums of such sizes cannot overflow.
inline constexpr Bytes kLargestHostBlock = Bytes{1} << 46;

/// Refuses unless `size` bytes from `offset` on lie within `whole`.
inline void require_within(std::size_t offset, std::size_t size, std::size_t whole) {
  require(offset <= whole && size <= whole - offset);
}

inline core::Block host_block(const void* data) {
  require(data != nullptr);
  return {nullptr, static_cast<std::byte*>(const_cast<void*>(data))};
}

/// Refuses a pattern that is not of the size of an OpenCL type, or does not tile the bytes.
std::string fill_pattern(const void* pattern, std::size_t pattern_size, std::size_t offset,
                         std::size_t size);

void enqueue_copy(cl_command_queue queue, const Order& order, const core::Block& to,
                  const core::Block& from, const core::Extent& extent);
void enqueue_fill(cl_command_queue queue, const Order& order, const core::Block& to,
                  const core::Extent& extent, const std::string& pattern);
/// After the command, the host may use `block` in the allocation's own host memory in that `mode`.
void enqueue_host_access(cl_command_queue queue, const Order& order, const core::Block& block,
                         const core::Extent& extent, detail::Mode mode);

/// What the host does with a mapping that has these flags.
detail::Mode mode_of_map(cl_map_flags flags);

}  // namespace yoke::icd
