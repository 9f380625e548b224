#include "runtime/memory/bounce.hpp"

#include <algorithm>

#include "runtime/support/errors.hpp"

namespace yoke::core {

std::exception_ptr Bounce::settle(bool over) {
  const std::lock_guard lock(mutex_);
  if (settled_) return error_;
  error_ = attempt([&] {
    device_.await([&] {
      if (!over) event_ ? cl::wait(event_) : cl::finish(queue_);
    });
    if (copy_out_) copy_rows(threads_, *copy_out_);
  });
  event_ = {};
  settled_ = true;
  return error_;
}

SlotRing::~SlotRing() {
  // The commands of a server that was given up may still use their slots.
  if (!device_.broken() || !device_.hardware().remote) return;
  for (std::unique_ptr<Slot>& slot : slots_) std::ignore = slot.release();
}

std::shared_ptr<Bounce> SlotRing::use(
    const std::function<std::shared_ptr<Bounce>(std::byte*)>& enqueue) {
  const std::lock_guard lock(mutex_);
  const auto is_free = [](const auto& slot) { return !slot->user || slot->user->settled(); };
  // The free slot that was used last is the likeliest to be in a cache.
  auto found = std::find_if(slots_.rbegin(), slots_.rend(), is_free);
  if (found != slots_.rend()) {
    std::rotate(slots_.rbegin(), found, found + 1);
  } else if (slots_.size() < most_slots_) {
    auto slot = std::make_unique<Slot>(Slot{HostMemory(slot_bytes_), nullptr, nullptr});
    slot->lock = std::make_unique<PageLock>(slot->memory.data(), slot_bytes_);
    slot->lock->add(device_);
    slots_.push_back(std::move(slot));
  } else {
    slots_.front()->user->settle(false);
    std::ranges::rotate(slots_, slots_.begin() + 1);
  }
  device_.check_health();
  return slots_.back()->user = enqueue(slots_.back()->memory.data());
}

}  // namespace yoke::core
