#include <fmt/core.h>

#include <yoke/buffer.hpp>

#include "runtime/api/slices.hpp"
#include "runtime/execution/host_work.hpp"

namespace yoke {

scheduler::Bytes core::checked_bytes(std::size_t count, std::size_t element_bytes) {
  constexpr std::size_t kLargest = std::size_t{1} << 46;
  if (count > kLargest / element_bytes) {
    throw ArgumentError(fmt::format("{} elements of {} bytes are beyond the limit of 2^46 bytes",
                                    count, element_bytes));
  }
  return static_cast<Bytes>(count * element_bytes);
}

void core::check_host_access(const detail::Slice& slice, detail::Mode mode, const Core* owner) {
  if (!slice.allocation.object) throw ArgumentError("the Buffer was never allocated");
  if (owner && slice.allocation.core.get() != owner)
    throw ArgumentError("the Buffer belongs to another runtime");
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

HostHold::HostHold(const Slice& slice, Mode mode) {
  core::check_host_access(slice, mode);
  node_ = {slice.allocation.core,
           core::HostWork::open(*slice.allocation.core, {core::Touch::of(slice, mode)})};
  data_ = slice.allocation.object->data() + slice.offset;
}

HostHold::~HostHold() {
  if (node_.object) static_cast<core::HostWork&>(*node_.object).close();
}

}  // namespace detail
}  // namespace yoke
