// Makes slices, and checks what the user does with them.
#pragma once

#include <yoke/view.hpp>

#include "scheduler/region.hpp"

namespace yoke::core {

detail::Slice whole_slice(std::shared_ptr<Core> core, std::shared_ptr<Allocation> allocation);

/// These throw ArgumentError.
scheduler::Bytes checked_bytes(std::size_t count, std::size_t element_bytes);
/// The slice must be of `owner`, unless that is null.
void check_allocated(const detail::Slice& slice, const Core* owner = nullptr);
void check_host_access(const detail::Slice& slice, detail::Mode mode, const Core* owner = nullptr);

}  // namespace yoke::core
