// Runs a policy for one launch: cuts what it gives into pieces, and keeps the books.
#pragma once

#include "scheduler/policy.hpp"
#include "scheduler/region.hpp"

namespace yoke::scheduler {

class Dispatcher {
 public:
  /// The most pieces that a device has in flight: one in each stage, and one to spare.
  static constexpr unsigned kDepth = 4;

  /// `job` outlives the dispatcher.
  Dispatcher(const Job& job, std::unique_ptr<Policy> policy);

  /// The next piece for `device`, or nothing for now.
  Span next(std::size_t device, Seconds now);
  void finished(std::size_t device, Span piece, const PieceTiming& timing);
  /// The piece was not done. No more are given out until reassign().
  void failed(std::size_t device);
  /// A finished piece's result was lost, so it has to be done again.
  void forfeit(Span piece);
  /// Gives out no more pieces.
  void halt() { halted_ = true; }
  /// Gives everything that is not done to one device. Nothing may be in flight.
  void reassign(std::size_t device);

  /// Whether nothing is in flight and nothing more will be given out.
  bool at_rest() const { return flying_ == 0 && (halted_ || complete()); }
  /// Whether no device will be given anything more.
  bool exhausted() const { return halted_ || undealt_ == 0; }
  /// Whether a device that was just given nothing need not ask again.
  bool dismissed(std::size_t device) const {
    return flying(device) == 0 && !policy_->gives_pieces();
  }
  unsigned flying(std::size_t device) const { return hands_[device].flying; }
  bool complete() const { return undone_.empty(); }
  const PerDevice<Usage>& usage() const { return usage_; }

 private:
  struct Hand {
    /// What the policy gave and has not been cut into pieces yet.
    Span allotted;
    Slabs piece_size = 0;
    unsigned flying = 0;
  };

  const Job& job_;
  std::unique_ptr<Policy> policy_;
  bool halted_ = false;
  unsigned flying_ = 0;
  Slabs undealt_;
  PerDevice<Hand> hands_;
  PerDevice<Usage> usage_;
  /// Slabs, not bytes.
  Region undone_;
};

}  // namespace yoke::scheduler
