// Page-locked slots through which ordinary memory reaches a device at full speed.
#pragma once

#include <optional>

#include "runtime/memory/host_copy.hpp"
#include "runtime/memory/page_lock.hpp"

namespace yoke::core {

/// One command's use of a slot. Whoever first needs the slot or the data settles it, so nobody
/// waits for another thread to do so.
class Bounce {
 public:
  /// Without an event, the command is over when `queue` is.
  Bounce(const Device& device, Threads& threads, cl_command_queue queue, cl::Event event,
         std::optional<RowCopy> copy_out)
      : device_(device),
        threads_(threads),
        queue_(queue),
        event_(std::move(event)),
        copy_out_(copy_out) {}

  /// Waits for the command unless it is known to be `over`, and copies a download out of the
  /// slot. Returns the command's error.
  std::exception_ptr settle(bool over);
  bool settled() const { return settled_; }

 private:
  const Device& device_;
  Threads& threads_;
  cl_command_queue queue_;
  cl::Event event_;
  std::optional<RowCopy> copy_out_;

  /// Guards settling and `error_`.
  std::mutex mutex_;
  std::atomic<bool> settled_ = false;
  std::exception_ptr error_;
};

/// Slots of one size, made as they are needed.
class SlotRing {
 public:
  SlotRing(const Device& device, Bytes slot_bytes, std::size_t most_slots)
      : device_(device), slot_bytes_(slot_bytes), most_slots_(most_slots) {}
  SlotRing(const SlotRing&) = delete;
  SlotRing& operator=(const SlotRing&) = delete;
  ~SlotRing();

  /// Calls `enqueue` with a free slot, which stays taken until the result is settled.
  std::shared_ptr<Bounce> use(const std::function<std::shared_ptr<Bounce>(std::byte*)>& enqueue);

 private:
  struct Slot {
    HostMemory memory;
    std::unique_ptr<PageLock> lock;
    std::shared_ptr<Bounce> user;
  };

  const Device& device_;
  Bytes slot_bytes_;
  std::size_t most_slots_;
  /// Guards `slots_`, which are in the order of their last use.
  std::mutex mutex_;
  std::vector<std::unique_ptr<Slot>> slots_;
};

}  // namespace yoke::core
