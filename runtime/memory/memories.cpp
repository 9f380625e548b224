#include "runtime/memory/memories.hpp"

namespace yoke::core {

Memories::Memories(const Devices& devices, Threads& threads, Trace& trace, std::uint64_t cap)
    : devices_(devices), threads_(threads), trace_(trace) {
  for (const auto& device : devices) {
    links_.emplace_back(*device, threads);
    memories_.emplace_back(*device, cap);
  }
}

std::shared_ptr<PageLock> Memories::lock(const std::byte* data, Bytes size) const {
  auto lock = std::make_shared<PageLock>(data, size);
  for (const auto& device : devices_) {
    if (!device->broken()) lock->add(*device);
  }
  return lock;
}

std::shared_ptr<PageLock> Memories::pin(const std::byte* data, Bytes size) {
  if (std::shared_ptr<PageLock> same = pinned(data, size); same && same->size() == size)
    return same;
  std::shared_ptr<PageLock> pin = lock(data, size);
  const std::lock_guard guard(mutex_);
  std::erase_if(pins_, [](const auto& old) { return old.expired(); });
  pins_.push_back(pin);
  return pin;
}

std::shared_ptr<PageLock> Memories::pinned(const std::byte* data, Bytes size) {
  const std::lock_guard guard(mutex_);
  for (const auto& weak : pins_) {
    std::shared_ptr<PageLock> pin = weak.lock();
    if (pin && pin->covers(data, size)) return pin;
  }
  return nullptr;
}

HostSide Memories::side_of(std::byte* data, Bytes origin, Bytes size, std::size_t device) {
  const std::shared_ptr<PageLock> pin = pinned(data, size);
  return {data, origin, pin && scheduler::has(pin->devices(), device), size > kCachedBytes};
}

}  // namespace yoke::core
