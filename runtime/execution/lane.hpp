// The commands in flight on one device, and the thread that sees them end.
#pragma once

#include <deque>
#include <thread>

#include "runtime/execution/flight.hpp"
#include "runtime/execution/node.hpp"
#include "runtime/support/signal.hpp"

namespace yoke::core {

/// Events and thread hand-offs cost more than a small launch, so flights land only when someone
/// needs them to, and then on the thread that is waiting if there is one.
class Lane {
 public:
  Lane(const Device& device, Link& link);
  ~Lane() { stop(); }
  void stop();

  std::size_t device() const { return device_.slot; }

  /// These four need the right to issue commands. prepare() comes before each flight, and makes
  /// sure that only brief ones are ever waited for together. Its kernel then goes to queue().
  void prepare(bool timed, bool brief, bool in_team = false);
  cl_command_queue queue() const { return queue_; }
  /// Whether a brief flight should be flushed too, which costs NVIDIA a third of a launch.
  bool flush_is_due() const { return idle() || pushed_ % 16 == 0; }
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
  /// Now and then lands, on this thread, what has long been over. Another thread doing so would
  /// fight the one that submits for every lock, the driver's too.
  void catch_up();

 private:
  void fence_last(bool brief);
  void change_queue(cl_command_queue wanted);
  void serve();
  void land_next(bool may_finish);
  void cover(bool may_finish);
  void await(Flight& flight);

  const Device& device_;
  Link& link_;
  /// The queue of the last kernel; kernels run on one at a time. On one that keeps time, each small
  /// copy takes NVIDIA 9 us more, so untimed work that finds the lane idle goes to the upload queue
  /// instead.
  std::atomic<cl_command_queue> queue_;

  /// Held by the thread that is landing flights; guards `covered_`.
  std::mutex landing_;
  /// Flights without events up to this one are known to be over.
  std::uint64_t covered_ = 0;
  std::atomic<std::uint64_t> landed_ = 0;

  /// Guards all below, and each flight's `fence` once it is pushed.
  std::mutex mutex_;
  Signal requested_;
  std::deque<std::shared_ptr<Flight>> flights_;
  /// Markers that show how far the device has got, and whether one is new.
  std::deque<std::pair<std::uint64_t, cl::Event>> milestones_;
  std::atomic<bool> behind_ = false;
  std::atomic<std::uint64_t> pushed_ = 0;
  std::uint64_t wanted_ = 0;
  bool stopping_ = false;
  std::jthread thread_;
};

}  // namespace yoke::core
