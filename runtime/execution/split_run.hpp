// A launch in pieces, from the first that a feeder asks for to the last that a lane lands.
#pragma once

#include "runtime/execution/launch.hpp"
#include "runtime/execution/results.hpp"
#include "scheduler/dispatcher.hpp"

namespace yoke::core {

class SplitRun : public PieceSource, public std::enable_shared_from_this<SplitRun> {
 public:
  /// Hands the launch to the feeders of the plan's devices. It ends in Launch::finish, until which
  /// `decision` lasts.
  static void begin(const std::shared_ptr<Launch>& launch, const Decision& decision, Seconds start);

  SplitRun(std::shared_ptr<Launch> launch, const Decision& decision, Seconds start);
  Fed feed(std::size_t device, bool may_take_memory) override;

 private:
  struct Piece;
  struct Seat {
    bool admitted = false;
    std::optional<Lease> lease;
    std::size_t issued = 0;
    bool idle = false;
    /// Whether a piece failed, and whether that one's kernel had been enqueued.
    bool failed = false;
    bool spoilt = false;
  };

  std::optional<Fed> admit(std::size_t device, bool may_take_memory,
                           std::unique_lock<std::mutex>& lock);
  void issue(std::size_t device, Span slabs, std::size_t turn);
  void stage_and_run(Piece& piece, std::size_t turn);
  void run_on_host(Piece& piece);
  void landed(Piece& piece);
  void fail(std::size_t device, const std::exception_ptr& error, bool kernel_enqueued);
  void move_on(std::unique_lock<std::mutex>& lock);
  bool recover();
  void end();

  const std::shared_ptr<Launch> launch_;
  const Request& request_;
  Core& core_;
  const Decision& decision_;
  const Seconds start_;
  const std::size_t depth_;
  std::optional<Results> results_;

  /// Guards all below and the launch's record. After `over_`, nothing above but `core_` is used.
  std::mutex mutex_;
  scheduler::Dispatcher dispatcher_;
  std::vector<Seat> seats_;
  Team team_;
  Team failed_ = 0;
  /// Feeders that are taking device memory for the launch, outside the lock.
  unsigned admitting_ = 0;
  /// An error that no other device could help with.
  std::exception_ptr error_;
  bool disturbed_ = false;
  bool over_ = false;
};

}  // namespace yoke::core
