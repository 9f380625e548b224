// The commands in flight on one device, and the thread that sees them end.
#pragma once

#include <deque>
#include <thread>

#include "runtime/execution/node.hpp"
#include "runtime/memory/link.hpp"
#include "runtime/support/signal.hpp"

namespace yoke::core {

/// One piece on its way through a device.
class Flight {
 public:
  virtual ~Flight() = default;
  /// Called in the order of the lane, once none of the flight's commands is running.
  virtual void landed() = 0;

  /// Lets go of the commands, so that the flight can be kept, or tried again.
  void clear_flight() {
    uploads = downloads = {};
    kernels.clear();
    kernel_enqueued = compiled = false;
    error = nullptr;
  }

  Transfers uploads;
  Transfers downloads;
  /// The kernel's commands that have events, and whether there was any, with or without.
  boost::container::small_vector<Command, 1> kernels;
  bool kernel_enqueued = false;
  /// Whether the driver may have compiled the kernel for it.
  bool compiled = false;
  std::exception_ptr error;
  /// When somebody began to wait for it.
  Seconds awaited = 0;

  /// Whether every command has an event. If not, all are in the compute queue, and `fence`, if
  /// there is one, marks their end.
  bool has_events = true;
  cl::Event fence;
};

/// Events and thread hand-offs cost more than a small launch, so flights land only when someone
/// needs them to, and then on the thread that is waiting if there is one.
class Lane {
 public:
  Lane(const Device& device, Link& link);
  ~Lane() { stop(); }
  void stop();

  std::size_t device() const { return device_.slot; }

  /// These two need the right to issue commands. Before a long flight, fence() makes sure that
  /// the short ones ahead can be waited for without it.
  void fence();
  Ticket push(std::shared_ptr<Flight> flight);

  bool landed(std::uint64_t ticket) const {
    return landed_.load(std::memory_order_acquire) >= ticket;
  }
  bool idle() const { return landed(pushed_); }
  /// Has the lane's thread land the flights up to `ticket`, or all of them.
  void request(std::uint64_t ticket);
  void request_all() { request(pushed_); }
  /// Lands them on this thread, unless another is at it; that one is then asked to go on.
  void land_here(std::uint64_t ticket);

 private:
  void serve();
  void land_next(bool may_finish);
  void cover(bool may_finish);
  void await(Flight& flight);

  const Device& device_;
  Link& link_;

  /// Held by the thread that is landing flights; guards `covered_`.
  std::mutex landing_;
  /// Flights without events up to this one are known to be over.
  std::uint64_t covered_ = 0;
  std::atomic<std::uint64_t> landed_ = 0;

  /// Guards all below, and each flight's `fence` once it is pushed.
  std::mutex mutex_;
  Signal requested_;
  std::deque<std::shared_ptr<Flight>> flights_;
  std::atomic<std::uint64_t> pushed_ = 0;
  std::uint64_t wanted_ = 0;
  bool stopping_ = false;
  std::jthread thread_;
};

}  // namespace yoke::core
