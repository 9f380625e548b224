#include <fmt/core.h>

#include <yoke/copy.hpp>

#include "runtime/api/slices.hpp"
#include "runtime/execution/copies.hpp"

namespace yoke::detail {
namespace {

using core::Block;
using core::Bytes;
using core::Extent;

Extent extent_of(const Rows& rows) {
  return {static_cast<Bytes>(rows.width), static_cast<Bytes>(rows.count)};
}

/// One run of bytes takes the shape of the other end.
Block block_of(const Patch& patch, const Extent& extent) {
  return {patch.slice.allocation.object, nullptr, static_cast<Bytes>(patch.slice.offset),
          patch.rows.count > 1 ? static_cast<Bytes>(patch.rows.pitch) : extent.width};
}

Block caller_block(const void* data, const Extent& extent) {
  return {nullptr, static_cast<std::byte*>(const_cast<void*>(data)), 0, extent.width};
}

std::size_t elements_in(const Patch& patch, std::size_t element_bytes) {
  return patch.rows.width / element_bytes * patch.rows.count;
}

void check_counts(std::size_t from, std::size_t to) {
  if (from != to)
    throw ArgumentError(fmt::format("cannot copy {} elements to a place for {}", from, to));
}

/// Work within the runtime needs no access for the host, but leaves constant data alone.
void check_changeable(const Slice& slice) {
  core::check_allocated(slice);
  const auto writes = [](Permit permit) {
    return permit == Permit::read_write || permit == Permit::write_only;
  };
  if (!writes(slice.kernels) && !writes(slice.host))
    throw ArgumentError("neither kernels nor the host may write this Buffer");
}

Event submit_copy(const Slice& slice, const Block& from, const Block& to, const Extent& extent) {
  const std::shared_ptr<core::Core>& core = slice.allocation.core;
  return Event({core, core::submit_copy(*core, to, from, extent)});
}

}  // namespace

Event copy(const Patch& from, const Patch& to, std::size_t element_bytes) {
  check_changeable(to.slice);
  core::check_allocated(from.slice, to.slice.allocation.core.get());
  check_counts(elements_in(from, element_bytes), elements_in(to, element_bytes));
  if (from.rows.count > 1 && to.rows.count > 1 && from.rows.count != to.rows.count) {
    throw ArgumentError(fmt::format("cannot copy a rectangle of {} rows to one of {}",
                                    from.rows.count, to.rows.count));
  }
  const Extent extent = extent_of(from.rows.count > 1 ? from.rows : to.rows);
  const Block source = block_of(from, extent);
  const Block target = block_of(to, extent);
  if (source.allocation == target.allocation &&
      source.region(extent).intersects(target.region(extent))) {
    throw ArgumentError("the two ends of a copy overlap");
  }
  return submit_copy(to.slice, source, target, extent);
}

Event copy_in(const void* from, std::size_t count, const Patch& to, std::size_t element_bytes) {
  core::check_host_access(to.slice, Mode::write);
  check_counts(count, elements_in(to, element_bytes));
  const Extent extent = extent_of(to.rows);
  return submit_copy(to.slice, caller_block(from, extent), block_of(to, extent), extent);
}

Event copy_out(const Patch& from, void* to, std::size_t count, std::size_t element_bytes) {
  core::check_host_access(from.slice, Mode::read);
  check_counts(elements_in(from, element_bytes), count);
  const Extent extent = extent_of(from.rows);
  return submit_copy(from.slice, block_of(from, extent), caller_block(to, extent), extent);
}

Event fill(const Patch& to, std::span<const std::byte> value) {
  check_changeable(to.slice);
  const std::shared_ptr<core::Core>& core = to.slice.allocation.core;
  const Extent extent = extent_of(to.rows);
  return Event(
      {core, core::submit_fill(*core, block_of(to, extent), extent,
                               {reinterpret_cast<const char*>(value.data()), value.size()})});
}

}  // namespace yoke::detail
