#include <yoke/event.hpp>

#include "runtime/execution/host_work.hpp"
#include "runtime/support/errors.hpp"

namespace yoke {

void Event::wait() const {
  if (!node_.object) return;
  core::Node& node = *node_.object;
  node_.core->graph.wait(node);
  if (!node.error()) return;
  node_.core->graph.observed(node, node.error());
  std::rethrow_exception(node.error());
}

bool Event::done() const { return !node_.object || node_.core->graph.poll(*node_.object); }

void Event::cancel() const {
  if (!node_.object) return;
  node_.object->cancel();
  for (const auto& station : node_.core->stations) station->feeder.wake();
}

Event Event::then(std::function<void()> continuation) const {
  if (!continuation) throw ArgumentError("the continuation is empty");
  if (!node_.object) {
    continuation();
    return {};
  }
  const core::After after{node_.object};
  return Event({node_.core, core::HostWork::task(*node_.core, "continuation", {},
                                                 std::move(continuation), {&after, 1})});
}

Report Event::report() const {
  wait();
  return node_.object ? node_.object->report() : Report();
}

Launch::~Launch() {
  const auto& [core, node] = event_.node_;
  if (!node) return;
  if (!core::attempt([&] { core->graph.wait(*node); })) return;
  // This thread holds the launch up, and its memory may be gone before it can start.
  node->cancel();
}

}  // namespace yoke
