// A command or a user event, on its way into the core's graph.
//
// The graph orders work on the same bytes by submission. A command that waits for a user event
// must not take its place in that order yet: commands of other queues may overtake it, and the
// program may wait for them before it sets the event. So it is held here until then.
#pragma once

#include <CL/cl.h>

#include <functional>

#include "runtime/execution/graph.hpp"

namespace yoke::icd {

inline cl_ulong nanoseconds(core::Seconds time) { return static_cast<cl_ulong>(time * 1e9); }

class Command;
/// A command that another comes after, and whether its failure terminates the other.
struct Predecessor {
  std::shared_ptr<Command> command;
  bool needs_result;
};
using Predecessors = boost::container::small_vector<Predecessor, 4>;
using Afters = std::span<const core::After>;

/// Submits a node that runs `action`, which is brief, once all of `after` is done.
std::shared_ptr<core::Node> submit_action(Afters after, std::function<void()> action);
/// The work of a command that only waits.
inline std::shared_ptr<core::Node> submit_marker(Afters after, bool /*blocking*/) {
  return submit_action(after, [] {});
}

class Command : public std::enable_shared_from_this<Command> {
 public:
  /// `work(after, blocking)` submits the command's nodes and returns the last. It is called now,
  /// and may then throw, unless a predecessor is held.
  template <class Work>
  void begin(const Predecessors& predecessors, bool blocking, Work&& work) {
    if (std::ranges::all_of(predecessors, is_clear)) {
      const Nodes after = nodes_of(predecessors);
      node_ = work(Afters(after.data(), after.size()), blocking);
      held_.store(false, std::memory_order_release);
    } else {
      hold(predecessors, std::forward<Work>(work));
    }
  }
  /// Ends a user event. Returns false if it has been ended before.
  bool set(cl_int status);

  bool held() const { return held_.load(std::memory_order_acquire); }
  bool over() const { return !held() && (!node_ || node_->done()); }
  /// CL_QUEUED, CL_SUBMITTED, CL_COMPLETE or an error. Sees to it that the end will be noticed.
  cl_int status() const;
  void wait() const;
  /// For a command that is over: what went wrong on the devices, and when the work ran.
  std::exception_ptr error() const { return node_ ? node_->error() : nullptr; }
  std::pair<core::Seconds, core::Seconds> times() const { return {node_->began, node_->ended}; }

  /// These run `action`, which is brief, now or on the thread that brings the state about.
  void when_released(std::function<void()> action);
  void when_over(std::function<void()> action);

 private:
  using Nodes = boost::container::small_vector<core::After, 4>;
  using HeldWork = std::function<std::shared_ptr<core::Node>(Afters, bool)>;

  static bool is_clear(const Predecessor& earlier) {
    return !earlier.command->held() && !(earlier.needs_result && earlier.command->failure_ < 0);
  }
  static Nodes nodes_of(const Predecessors& predecessors);
  void hold(const Predecessors& predecessors, HeldWork work);
  void submit_held(const Predecessors& predecessors, const HeldWork& work);
  void let_go();

  /// `node_` and `failure_` are set before `held_` is cleared. A user event has no node.
  std::atomic<bool> held_ = true;
  std::shared_ptr<core::Node> node_;
  cl_int failure_ = CL_SUCCESS;
  std::atomic<bool> set_ = false;
  std::vector<std::function<void()>> on_release_;
};

}  // namespace yoke::icd
