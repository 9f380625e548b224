// Work on the host as nodes of the graph: views, host tasks and copies.
#pragma once

#include "runtime/core.hpp"
#include "runtime/memory/allocation.hpp"

#include <yoke/view.hpp>

namespace yoke::core {

/// Some bytes that host work touches.
struct Touch {
  /// Null for the caller's memory, and `region` is then of addresses.
  std::shared_ptr<Allocation> allocation;
  Region region;
  detail::Mode mode = detail::Mode::read;
  /// Whether the work needs the bytes in the allocation's host memory. A copy finds or puts them
  /// where they are best.
  bool at_home = true;

  static Touch of(const detail::Slice& slice, detail::Mode mode);
};

class HostWork : public Node {
 public:
  /// The user's code and the runtime's chores have workers of their own. Brief work never waits
  /// for other work, and runs on the thread that finds it ready. An `owed` chore is of that Kind.
  enum class Sort { user, chore, owed, brief };

  static std::shared_ptr<Node> task(Core& core, std::string name, std::vector<Touch> touches,
                                    std::function<void()> body, std::span<const After> after = {},
                                    Sort sort = Sort::user);
  /// Blocks until this thread may use the bytes, which it then has until close().
  static std::shared_ptr<HostWork> open(Core& core, std::vector<Touch> touches,
                                        std::span<const After> after = {});
  /// Runs `body` on this thread, in its turn.
  static std::shared_ptr<Node> here(Core& core, const std::string& name, std::vector<Touch> touches,
                                    const std::function<void()>& body,
                                    std::span<const After> after = {});

  HostWork(Core& core, Kind kind, std::vector<Touch> touches)
      : Node(kind), core_(core), touches_(std::move(touches)) {}
  /// With an `error`, the bytes that it was to write are lost.
  void close(const std::exception_ptr& error = nullptr);

 private:
  void submit(std::span<const After> after, bool will_wait);
  void start() override;
  void run_body();
  void prepare();
  void abandon();

  Core& core_;
  std::vector<Touch> touches_;
  std::string name_;
  std::function<void()> body_;
  Sort sort_ = Sort::user;
  /// Set by the first of the two to happen: its turn comes, or its opener gives up.
  std::atomic<bool> halfway_ = false;
};

}  // namespace yoke::core
