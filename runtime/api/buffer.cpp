#include <fmt/core.h>

#include <yoke/rectangle.hpp>

#include "runtime/api/slices.hpp"
#include "runtime/execution/host_work.hpp"

namespace yoke {

detail::Slice core::whole_slice(std::shared_ptr<Core> core,
                                std::shared_ptr<Allocation> allocation) {
  const auto bytes = static_cast<std::size_t>(allocation->size());
  return {{std::move(core), std::move(allocation)}, 0, bytes};
}

scheduler::Bytes core::checked_bytes(std::size_t count, std::size_t element_bytes) {
  constexpr std::size_t kLargest = std::size_t{1} << 46;
  if (count > kLargest / element_bytes) {
    throw ArgumentError(fmt::format("{} elements of {} bytes are beyond the limit of 2^46 bytes",
                                    count, element_bytes));
  }
  return static_cast<Bytes>(count * element_bytes);
}

void core::check_allocated(const detail::Slice& slice, const Core* owner) {
  if (!slice.allocation.object) throw ArgumentError("the Buffer was never allocated");
  if (owner && slice.allocation.core.get() != owner)
    throw ArgumentError("the Buffer belongs to another runtime");
}

void core::check_host_access(const detail::Slice& slice, detail::Mode mode, const Core* owner) {
  check_allocated(slice, owner);
  const Permit needed = mode == detail::Mode::read    ? Permit::read_only
                        : mode == detail::Mode::write ? Permit::write_only
                                                      : Permit::read_write;
  if (slice.host == Permit::read_write || slice.host == needed) return;
  throw ArgumentError(slice.host == Permit::none        ? "the host has no access to this Buffer"
                      : slice.host == Permit::read_only ? "the host may only read this Buffer"
                                                        : "the host may only write this Buffer");
}

namespace detail {

Slice sub_slice(const Slice& slice, std::size_t first, std::size_t count,
                std::size_t element_bytes) {
  const std::size_t size = slice.bytes / element_bytes;
  if (first > size || count > size - first) {
    throw ArgumentError(fmt::format(
        "{} elements from {} on are out of the bounds of a Buffer of {}", count, first, size));
  }
  Slice part = slice;
  part.offset += first * element_bytes;
  part.bytes = count * element_bytes;
  return part;
}

Slice restricted(const Slice& slice, Permits permits) {
  const auto both = [](Permit a, Permit b) {
    return a == Permit::read_write ? b : b == Permit::read_write || a == b ? a : Permit::none;
  };
  Slice narrower = slice;
  narrower.kernels = both(slice.kernels, permits.kernels);
  narrower.host = both(slice.host, permits.host);
  return narrower;
}

Patch sub_patch(const Slice& slice, std::size_t pitch, const Area& area,
                std::size_t element_bytes) {
  const std::size_t size = slice.bytes / element_bytes;
  const std::size_t rows = pitch > 0 ? size / pitch : 0;
  if (area.x > pitch || area.width > pitch - area.x || area.y > rows ||
      area.height > rows - area.y) {
    throw ArgumentError(
        fmt::format("{} x {} elements at ({}, {}) are out of the bounds of {} rows of {}",
                    area.width.value, area.height.value, area.x.value, area.y.value, rows, pitch));
  }
  if (area.width == 0 || area.height == 0) return {sub_slice(slice, 0, 0, element_bytes), {0, 0}};
  return {sub_slice(slice, area.y * pitch + area.x, (area.height - 1) * pitch + area.width,
                    element_bytes),
          {area.width * element_bytes, area.height, pitch * element_bytes}};
}

HostHold::HostHold(const Slice& slice, const Rows& rows, Mode mode) : loan_(slice.loan) {
  core::check_host_access(slice, mode);
  core::Touch touch = core::Touch::of(slice, mode);
  if (rows.count > 1) {
    const auto begin = static_cast<core::Bytes>(slice.offset);
    touch.region = core::Region(begin, begin + static_cast<core::Bytes>(rows.width))
                       .repeated(rows.count, rows.pitch);
  }
  node_ = {slice.allocation.core, core::HostWork::open(*slice.allocation.core, {touch})};
  data_ = slice.allocation.object->data() + slice.offset;
}

HostHold::~HostHold() {
  if (node_.object) static_cast<core::HostWork&>(*node_.object).close();
}

}  // namespace detail
}  // namespace yoke
