#include "runtime/icd/command.hpp"

#include <condition_variable>
#include <deque>

#include "runtime/execution/host_work.hpp"
#include "runtime/icd/entry.hpp"
#include "runtime/icd/machine.hpp"
#include "runtime/support/errors.hpp"

namespace yoke::icd {
namespace {

/// Few commands are ever held, so they share one lock. It guards `on_release_` and the clearing of
/// `held_`, and is never destroyed, since threads may be waiting when the process exits.
struct Holds {
  std::mutex mutex;
  std::condition_variable released;
};

Holds& holds() {
  static auto* const shared = new Holds;
  return *shared;
}

/// One release can bring on the next, a queue's length over; they line up here, not on the stack.
void run_in_turn(std::vector<std::function<void()>> actions) {
  thread_local std::deque<std::function<void()>>* line = nullptr;
  std::deque<std::function<void()>> own;
  std::ranges::move(actions, std::back_inserter(line ? *line : own));
  if (line) return;
  line = &own;
  for (; !own.empty(); own.pop_front()) {
    if (const std::exception_ptr error = core::attempt(own.front())) status_of(error);
  }
  line = nullptr;
}

}  // namespace

std::shared_ptr<core::Node> submit_action(Afters after, std::function<void()> action) {
  return core::HostWork::task(machine().core, "marker", {}, std::move(action), after,
                              core::HostWork::Sort::brief);
}

Command::Nodes Command::nodes_of(const Predecessors& predecessors) {
  Nodes nodes;
  for (const auto& [command, needs_result] : predecessors) {
    if (command->node_) nodes.push_back({command->node_, needs_result});
  }
  return nodes;
}

void Command::hold(const Predecessors& predecessors, HeldWork work) {
  // The submission goes with the last of the predecessors to let go of it.
  struct Submission {
    std::atomic<std::size_t> awaited;
    Predecessors predecessors;
    HeldWork work;
  };
  const auto submission =
      std::make_shared<Submission>(predecessors.size(), predecessors, std::move(work));
  for (const Predecessor& earlier : predecessors) {
    earlier.command->when_released([self = shared_from_this(), submission] {
      if (--submission->awaited == 0) self->submit_held(submission->predecessors, submission->work);
    });
  }
}

void Command::submit_held(const Predecessors& predecessors, const HeldWork& work) {
  const Nodes nodes = nodes_of(predecessors);
  const Afters after(nodes.data(), nodes.size());
  if (!std::ranges::all_of(predecessors, is_clear)) {
    failure_ = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  } else if (const std::exception_ptr error = core::attempt([&] { node_ = work(after, false); })) {
    failure_ = status_of(error);
  }
  // A terminated command still keeps the ones before and after it in order.
  if (!node_) node_ = submit_marker(after, false);
  let_go();
}

void Command::let_go() {
  std::unique_lock lock(holds().mutex);
  held_.store(false, std::memory_order_release);
  std::vector<std::function<void()>> actions = std::move(on_release_);
  lock.unlock();
  holds().released.notify_all();
  run_in_turn(std::move(actions));
}

bool Command::set(cl_int status) {
  if (set_.exchange(true)) return false;
  failure_ = status;
  let_go();
  return true;
}

cl_int Command::status() const {
  if (held()) return CL_QUEUED;
  if (node_ && !machine().core.graph.poll(*node_)) return CL_SUBMITTED;
  return failure_ < 0 ? failure_ : error() ? CL_OUT_OF_RESOURCES : CL_COMPLETE;
}

void Command::wait() const {
  if (held()) {
    std::unique_lock lock(holds().mutex);
    holds().released.wait(lock, [&] { return !held(); });
  }
  if (node_) machine().core.graph.wait(*node_);
}

void Command::when_released(std::function<void()> action) {
  std::unique_lock lock(holds().mutex);
  if (held()) return on_release_.push_back(std::move(action));
  lock.unlock();
  action();
}

void Command::when_over(std::function<void()> action) {
  when_released([self = shared_from_this(), action = std::move(action)] {
    if (self->over()) return action();
    const core::After after{self->node_, false};
    submit_action({&after, 1}, action);
  });
}

}  // namespace yoke::icd
