// Orders launches, views, copies and host tasks by the bytes that they touch.
#pragma once

#include <boost/intrusive/list.hpp>
#include <mutex>
#include <span>
#include <unordered_set>

#include "runtime/execution/access_list.hpp"
#include "runtime/execution/node.hpp"
#include "runtime/support/signal.hpp"

namespace yoke::core {

/// Work that a node waits for besides that on the same bytes.
struct After {
  std::shared_ptr<Node> node;
  /// Whether its failure fails the later node too.
  bool needs_result = true;
};

class Graph {
 public:
  /// With more unfinished nodes than this, a submission waits for half of them. Those behind a view
  /// cannot be waited for, and do not count, but work on any bytes is refused beyond kMostAtAll.
  static constexpr std::size_t kMostPending = 8192;
  static constexpr std::size_t kMostAtAll = 1 << 18;

  /// Work on the caller's memory, by address.
  AccessList addresses;

  /// If the caller `will_wait` for the node at once, no other thread is woken on its behalf.
  void submit(const std::shared_ptr<Node>& node, std::span<const Access> accesses,
              std::span<const After> after = {}, bool will_wait = false);

  /// The node's commands are in a lane, which will complete it. If it is `followable`, later
  /// commands in the same queue see its whole effect.
  void queued(Node& node, Ticket ticket, bool followable);
  /// Takes a node that failed in its lane back to run again, unless others have followed it.
  bool recall(Node& node);
  void complete(Node& node, const std::exception_ptr& error);

  /// This thread holds up `node` until it is complete.
  void held_by_this_thread(Node& node);

  /// These throw DeadlockError rather than wait for work that this thread holds up.
  void wait(Node& node) { wait_until(node, Node::State::done); }
  void wait_for_turn(Node& node) { wait_until(node, Node::State::started); }
  /// Waits for all the work submitted so far. Outside host tasks, it throws only once the rest has
  /// ended.
  void wait_for_all();

  /// Whether the node is done. If not, sees to it that its end will be noticed.
  bool poll(Node& node);

  /// The user has been told of `error` by the node.
  void observed(const Node& node, const std::exception_ptr& error);
  /// The earliest submitted of the errors that nobody has been told of; the others are forgotten.
  std::exception_ptr take_unobserved();

 private:
  using Ready = boost::container::small_vector<std::shared_ptr<Node>, 4>;

  void add_access(const std::shared_ptr<Node>& node, const Access& access);
  void enrol(const std::shared_ptr<Node>& node);
  void join_writers(const Access& access);
  static void depend(const std::shared_ptr<Node>& node, Node& earlier, Node::Need need);
  static void tell(Node::Edge& edge, const Node& earlier);
  static void consider(const std::shared_ptr<Node>& node, Ready& ready, bool will_wait = false);
  void run(Ready& ready);
  void run_one(const std::shared_ptr<Node>& node);
  void wait_until(Node& node, Node::State state);
  /// The nodes that this thread holds, and all that wait for them.
  std::unordered_set<const Node*> held_up() const;
  static std::unordered_set<const Node*> with_successors(std::vector<const Node*> open);
  void make_room(std::unique_lock<std::mutex>& lock);

  /// Guards the private state of every node, every AccessList, and all below.
  std::mutex mutex_;
  Signal changed_;
  std::uint64_t submitted_ = 0;
  /// The count of pending nodes at which to make room.
  std::size_t room_ = kMostPending;
  /// In the order of submission.
  boost::intrusive::list<
      Node, boost::intrusive::member_hook<Node, boost::intrusive::list_member_hook<>, &Node::hook_>>
      pending_;
  std::vector<Node*> held_;
  std::vector<std::pair<std::uint64_t, std::exception_ptr>> unobserved_;
};

}  // namespace yoke::core
