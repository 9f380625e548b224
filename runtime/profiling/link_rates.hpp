// What a device's commands and copies cost, whatever the kernel.
#pragma once

#include "runtime/memory/link.hpp"
#include "runtime/programs/disk_cache.hpp"

namespace yoke::core {

struct LinkRates {
  /// The round trip of an empty command, and the cost of one behind another.
  Seconds latency = 20e-6;
  Seconds command = 5e-6;
  /// Per byte: to and from page-locked memory, and a parallel copy on the host.
  Seconds up = 1e-10;
  Seconds down = 1e-10;
  Seconds copy = 1e-10;

  /// A transfer at `rate`, through the slots unless the memory is locked.
  Seconds transfer(Bytes bytes, Seconds rate, bool locked) const;
};

/// From the cache, or else measured, which takes some milliseconds.
LinkRates link_rates(const Device& device, Link& link, Threads& threads, const DiskCache& cache);

}  // namespace yoke::core
