// Checks on what the user does with Buffers.
#pragma once

#include <yoke/view.hpp>

#include "scheduler/region.hpp"

namespace yoke::core {

/// These throw ArgumentError.
scheduler::Bytes checked_bytes(std::size_t count, std::size_t element_bytes);
/// The slice must be of `owner`, unless that is null.
void check_host_access(const detail::Slice& slice, detail::Mode mode, const Core* owner = nullptr);

}  // namespace yoke::core
