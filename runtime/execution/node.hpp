#pragma once

#include <atomic>
#include <boost/container/small_vector.hpp>
#include <boost/intrusive/list_hook.hpp>
#include <exception>
#include <memory>
#include <thread>
#include <yoke/report.hpp>

#include "runtime/support/clock.hpp"

namespace yoke::core {

class Lane;

/// A place in the order in which a lane's commands end.
struct Ticket {
  Lane* lane = nullptr;
  std::uint64_t number = 0;
};

/// A unit of work in the dependency graph. It ends by calling Graph::complete.
class Node : public std::enable_shared_from_this<Node> {
 public:
  /// The user ends a `hold`, such as a view, so nobody waits for one unasked. `owed` work follows
  /// from earlier work, so it is never refused, and whoever waits for all of that waits for it too.
  enum class Kind { work, owed, hold };

  explicit Node(Kind kind) : kind_(kind) {}
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  virtual ~Node() = default;

  bool done() const { return state_.load(std::memory_order_acquire) == State::done; }
  void cancel() { cancelled_ = true; }

  /// These are for a node that is done.
  const std::exception_ptr& error() const { return error_; }
  virtual Report report() const { return {}; }
  /// When the work began and ended; 0 for a launch that was not timed.
  Seconds began = 0;
  Seconds ended = 0;

 protected:
  /// Called once all that the node depends on is done. It must not wait for other nodes.
  virtual void start() = 0;
  /// Offers to join the in-order queue of `lane`, which holds all that the node still waits for.
  /// A node that does calls Graph::queued, and is never started.
  virtual bool follow(Lane& /*lane*/) { return false; }

  /// The error of the work whose result this node needs, once all of that is done.
  const std::exception_ptr& inherited() const { return inherited_; }
  /// Why a started node should not go on, if there is a reason.
  std::exception_ptr obstacle() const;

 private:
  friend class Graph;
  enum class State { waiting, offered, started, done };
  /// What a later node needs of an earlier one. If it reads `bytes` of an allocation, it finds
  /// out for itself whether those were lost, unless it has followed in the same queue.
  enum class Need { absence, bytes, result };
  struct Edge {
    std::shared_ptr<Node> node;
    Need need;
    /// Whether it has been told of this node's ticket.
    bool told;
  };

  const Kind kind_;
  std::atomic<bool> cancelled_ = false;

  /// All below is written under the graph's mutex.
  std::atomic<State> state_ = State::waiting;
  std::uint64_t sequence_ = 0;
  boost::container::small_vector<Edge, 2> successors_;
  /// Predecessors that are not done, and those of them that are in no lane either.
  unsigned unfinished_ = 0;
  unsigned unqueued_ = 0;
  /// The last ticket of its predecessors in each lane.
  boost::container::small_vector<Ticket, 1> awaited_;
  bool may_follow_ = true;
  Ticket ticket_;
  bool followable_ = false;
  bool recalled_ = false;
  unsigned waiters_ = 0;
  std::thread::id holder_;
  std::exception_ptr inherited_;
  std::exception_ptr error_;
  /// The graph owns a node until it is done.
  std::shared_ptr<Node> self_;
  boost::intrusive::list_member_hook<> hook_;
};

}  // namespace yoke::core
