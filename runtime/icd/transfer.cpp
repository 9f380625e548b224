#include "runtime/icd/transfer.hpp"

#include <bit>

#include "runtime/icd/machine.hpp"

namespace yoke::icd {
namespace {

/// The addresses of a block in host memory.
core::Region addresses_of(const core::Block& block, const core::Extent& extent) {
  const std::byte* base = block.allocation ? block.allocation->data() : block.data;
  return block.region(extent).shifted(reinterpret_cast<std::intptr_t>(base));
}

}  // namespace

std::string fill_pattern(const void* pattern, std::size_t pattern_size, std::size_t offset,
                         std::size_t size) {
  require(pattern && std::has_single_bit(pattern_size) && pattern_size <= kBaseAlignment);
  require(offset % pattern_size == 0 && size % pattern_size == 0);
  return {static_cast<const char*>(pattern), pattern_size};
}

void enqueue_copy(cl_command_queue queue, const Order& order, const core::Block& to,
                  const core::Block& from, const core::Extent& extent) {
  if (to.allocation == from.allocation) {
    require(!addresses_of(to, extent).intersects(addresses_of(from, extent)), CL_MEM_COPY_OVERLAP);
  } else if ((!to.allocation || !from.allocation) &&
             addresses_of(to, extent) == addresses_of(from, extent)) {
    // A buffer is brought in step with the very memory that it uses.
    return to.allocation ? enqueue_host_access(queue, order, to, extent, detail::Mode::write)
                         : enqueue_host_access(queue, order, from, extent, detail::Mode::read);
  }
  queue->enqueue(order, [=](Afters after, bool blocking) {
    return core::submit_copy(machine().core, to, from, extent, {blocking, after});
  });
}

void enqueue_fill(cl_command_queue queue, const Order& order, const core::Block& to,
                  const core::Extent& extent, const std::string& pattern) {
  queue->enqueue(order, [=](Afters after, bool blocking) {
    return core::submit_fill(machine().core, to, extent, pattern, {blocking, after});
  });
}

void enqueue_host_access(cl_command_queue queue, const Order& order, const core::Block& block,
                         const core::Extent& extent, detail::Mode mode) {
  const core::Touch touch{block.allocation, block.region(extent), mode};
  queue->enqueue(order, [touch](Afters after, bool blocking) {
    const auto nothing = [] {};
    return blocking ? core::HostWork::here(machine().core, "map", {touch}, nothing, after)
                    : core::HostWork::task(machine().core, "map", {touch}, nothing, after,
                                           core::HostWork::Sort::chore);
  });
}

detail::Mode mode_of_map(cl_map_flags flags) {
  if (flags == CL_MAP_WRITE_INVALIDATE_REGION) return detail::Mode::write;
  require((flags & ~(CL_MAP_READ | CL_MAP_WRITE)) == 0);
  return flags == CL_MAP_READ ? detail::Mode::read : detail::Mode::modify;
}

}  // namespace yoke::icd
