// All the memories of a runtime, and the ways between them.
#pragma once

#include <deque>

#include "runtime/memory/device_memory.hpp"
#include "runtime/memory/link.hpp"

namespace yoke::core {

class Trace;

class Memories {
 public:
  Memories(const Devices& devices, Threads& threads, Trace& trace, std::uint64_t cap);

  std::size_t count() const { return links_.size(); }
  const Device& device(std::size_t slot) const { return *devices_[slot]; }
  Link& link(std::size_t slot) { return links_[slot]; }
  DeviceMemory& memory(std::size_t slot) { return memories_[slot]; }
  Threads& threads() { return threads_; }
  Trace& trace() { return trace_; }

  /// Locks pages for every device.
  std::shared_ptr<PageLock> lock(const std::byte* data, Bytes size) const;
  /// As lock(), for the caller's memory, which launches then find through pinned().
  std::shared_ptr<PageLock> pin(const std::byte* data, Bytes size);
  std::shared_ptr<PageLock> pinned(const std::byte* data, Bytes size);
  /// Any host memory as the side of a transfer with `device`.
  HostSide side_of(std::byte* data, Bytes origin, Bytes size, std::size_t device);

 private:
  const Devices& devices_;
  Threads& threads_;
  Trace& trace_;
  std::deque<Link> links_;
  std::deque<DeviceMemory> memories_;

  /// Guards `pins_`.
  std::mutex mutex_;
  std::vector<std::weak_ptr<PageLock>> pins_;
};

}  // namespace yoke::core
