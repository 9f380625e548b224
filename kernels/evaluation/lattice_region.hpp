#pragma once

#include "kernels/evaluation/domain.hpp"
#include "scheduler/region.hpp"

namespace yoke::kernels {

/// The bytes within [0, size) of accesses that are `bytes` long and start at `offsets` modulo 2^64.
/// Gaps of up to `gap` bytes are filled. Clears `offsets.exact` if the result is a superset.
scheduler::Region region_of(Lattice& offsets, scheduler::Bytes bytes, scheduler::Bytes size,
                            scheduler::Bytes gap);

}  // namespace yoke::kernels
