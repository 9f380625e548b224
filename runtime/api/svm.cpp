#include "runtime/api/svm.hpp"

#include <fmt/core.h>

#include <yoke/runtime.hpp>

#include "runtime/api/slices.hpp"
#include "runtime/memory/allocation.hpp"

namespace yoke {

scheduler::Team core::fine_grained(const Core& core, scheduler::Team team) {
  scheduler::Team able = 0;
  std::string refusals;
  for (const auto& device : core.devices) {
    if (!scheduler::has(team, device->slot)) continue;
    if (device->hardware().fine_grained_svm && device->in_place()) {
      able |= scheduler::only(device->slot);
    } else {
      refusals +=
          fmt::format("\n  {}: {}", device->name(),
                      device->hardware().fine_grained_svm ? "its memory is staged"
                                                          : "it does not have that feature");
    }
  }
  if (able == 0) throw DeviceError("no device can use fine-grained SVM" + refusals);
  return able;
}

detail::Slice Runtime::allocate_svm(std::size_t count, std::size_t element_bytes,
                                    detail::Svm grain) {
  const bool fine = grain == detail::Svm::fine;
  if (fine) core::fine_grained(*core_, core_->everyone());
  // Whole pages, since a device that finds memory unaligned works on a copy of it.
  const core::Bytes bytes = core::checked_bytes(count, element_bytes);
  detail::Slice slice = allocate(fine ? std::max(bytes, core::HostMemory::kPaged) : bytes, 1, {});
  // The host writes fine-grained memory unseen, so it never counts as blank.
  if (fine) slice.allocation.object->wrote(core::kHost, {0, bytes});
  slice.bytes = bytes;
  slice.svm = grain;
  return slice;
}

void* detail::address_of(const Slice& slice) {
  return slice.allocation.object ? slice.allocation.object->data() + slice.offset : nullptr;
}

}  // namespace yoke
