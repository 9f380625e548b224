// Joins what several memories made of the same bytes.
#pragma once

#include <span>

#include "runtime/memory/host_memory.hpp"
#include "runtime/support/threads.hpp"
#include "scheduler/footprint.hpp"

namespace yoke::core {

/// Applies to `result` whatever turned `snapshot` into `copy` within `region`. All three are laid
/// out alike.
void merge(Threads& threads, std::byte* result, const std::byte* snapshot, const std::byte* copy,
           Region region, std::span<const scheduler::MergeRule> rules);

}  // namespace yoke::core
