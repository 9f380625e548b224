#include "runtime/execution/graph.hpp"

#include <algorithm>
#include <yoke/error.hpp>

#include "runtime/execution/lane.hpp"

namespace yoke::core {
namespace {

using Entry = AccessList::Entry;

/// Starting a node can make the next one ready, a thousand times over; they queue up here rather
/// than on the stack.
struct Backlog {
  const Graph* graph = nullptr;
  boost::container::small_vector_base<std::shared_ptr<Node>>* nodes = nullptr;
};
thread_local Backlog backlog;

class Join : public Node {
 public:
  explicit Join(Graph& graph) : Node(Kind::work), graph_(graph) {}

 private:
  void start() override { graph_.complete(*this, nullptr); }
  Graph& graph_;
};

[[noreturn]] void throw_deadlock() {
  throw DeadlockError(
      "this wait would never end: the work needs bytes that this thread holds, in a view that is "
      "still open or in the host task that is waiting");
}

[[noreturn]] void throw_full() {
  throw Error(std::to_string(Graph::kMostAtAll) +
              " launches, copies and tasks are unfinished, which is the limit; close the view, or "
              "end the host task, that holds them up");
}

}  // namespace

std::exception_ptr Node::obstacle() const {
  if (inherited_ || !cancelled_) return inherited_;
  return std::make_exception_ptr(CancelledError("the work was cancelled"));
}

void Graph::tell(Node::Edge& edge, const Node& earlier) {
  Node& node = *edge.node;
  edge.told = true;
  --node.unqueued_;
  node.may_follow_ &= earlier.followable_;
  const auto known = std::ranges::find(node.awaited_, earlier.ticket_.lane, &Ticket::lane);
  if (known == node.awaited_.end()) {
    node.awaited_.push_back(earlier.ticket_);
  } else {
    known->number = std::max(known->number, earlier.ticket_.number);
  }
}

void Graph::depend(const std::shared_ptr<Node>& node, Node& earlier, Node::Need need) {
  if (&earlier == node.get()) return;
  if (!earlier.successors_.empty() && earlier.successors_.back().node == node) {
    earlier.successors_.back().need = std::max(earlier.successors_.back().need, need);
    return;
  }
  earlier.successors_.push_back({node, need, false});
  ++node->unfinished_;
  ++node->unqueued_;
  if (earlier.ticket_.lane) tell(earlier.successors_.back(), earlier);
}

void Graph::add_access(const std::shared_ptr<Node>& node, const Access& access) {
  const Node::Need need = access.writes               ? Node::Need::absence
                          : access.list == &addresses ? Node::Need::result
                                                      : Node::Need::bytes;
  // Whoever comes after a writer waits for it, so what it overlaps need not be remembered.
  const auto meet = [&](std::vector<Entry>& entries) {
    for (std::size_t i = 0; i < entries.size();) {
      Entry& entry = entries[i];
      const bool done = entry.node->done();
      if (!done && entry.begin < access.end && access.begin < entry.end) {
        depend(node, *entry.node, need);
        if (access.writes && entry.begin < access.begin && access.end < entry.end) {
          Entry tail{entry.node, access.end, std::exchange(entry.end, access.begin)};
          entries.push_back(std::move(tail));
        } else if (access.writes && entry.begin < access.begin) {
          entry.end = access.begin;
        } else if (access.writes) {
          entry.begin = access.end;
        }
      }
      if (done || entries[i].begin >= entries[i].end) {
        std::swap(entries[i], entries.back());
        entries.pop_back();
      } else {
        ++i;
      }
    }
  };
  AccessList& list = *access.list;
  if (access.writes) list.join = {};
  if (const Entry& join = list.join;
      join.node && join.begin == access.begin && join.end == access.end) {
    if (!join.node->done()) depend(node, *join.node, Node::Need::absence);
  } else {
    meet(list.writers);
  }
  if (access.writes) {
    meet(list.readers);
  } else if (list.readers.size() == list.readers.capacity()) {
    std::erase_if(list.readers, [](const Entry& entry) { return entry.node->done(); });
    list.readers.reserve(2 * list.readers.size());
  }
  (access.writes ? list.writers : list.readers).push_back({node, access.begin, access.end});
}

void Graph::enrol(const std::shared_ptr<Node>& node) {
  node->sequence_ = ++submitted_;
  node->self_ = node;
  pending_.push_back(*node);
}

/// Puts one node between many writers and the readers to come, who would each need an edge from
/// each.
void Graph::join_writers(const Access& access) {
  constexpr std::ptrdiff_t kMany = 64;
  AccessList& list = *access.list;
  if (access.writes || std::ssize(list.writers) < kMany || &list == &addresses ||
      (list.join.node && list.join.begin == access.begin && list.join.end == access.end))
    return;
  const auto is_awaited = [&](const Entry& entry) {
    return !entry.node->done() && entry.begin < access.end && access.begin < entry.end;
  };
  if (std::ranges::count_if(list.writers, is_awaited) < kMany) return;
  const std::shared_ptr<Node> join = std::make_shared<Join>(*this);
  enrol(join);
  join->may_follow_ = false;
  for (const Entry& entry : list.writers) {
    if (is_awaited(entry)) depend(join, *entry.node, Node::Need::absence);
  }
  // With unfinished writers ahead, this only asks their lanes to land them.
  Ready none;
  consider(join, none);
  list.join = {join, access.begin, access.end};
}

/// Moves a waiting node on if it can be. Lanes end their commands only when asked to.
void Graph::consider(const std::shared_ptr<Node>& node, Ready& ready, bool will_wait) {
  if (node->state_ != Node::State::waiting || node->unqueued_ > 0) return;
  const auto is_past = [](const Ticket& ticket) { return ticket.lane->landed(ticket.number); };
  auto& awaited = node->awaited_;
  awaited.erase(std::remove_if(awaited.begin(), awaited.end(), is_past), awaited.end());
  const bool can_follow = node->may_follow_ && awaited.size() == 1 && !node->inherited_ &&
                          !node->cancelled_ && node->kind_ == Node::Kind::work;
  if (node->unfinished_ == 0 || can_follow) {
    node->state_ = Node::State::offered;
    ready.push_back(node);
  } else if (!will_wait) {
    for (const Ticket& ticket : awaited) ticket.lane->request(ticket.number);
  }
}

void Graph::run_one(const std::shared_ptr<Node>& node) {
  std::unique_lock lock(mutex_);
  if (node->unfinished_ > 0) {
    Lane& lane = *node->awaited_.front().lane;
    lock.unlock();
    if (node->follow(lane)) return;
    lock.lock();
  }
  if (node->unfinished_ > 0) {
    node->state_ = Node::State::waiting;
    node->may_follow_ = false;
    for (const Ticket& ticket : node->awaited_) ticket.lane->request(ticket.number);
    return;
  }
  node->state_ = Node::State::started;
  if (node->waiters_ > 0 && node->kind_ == Node::Kind::hold) changed_.notify();
  lock.unlock();
  node->start();
}

void Graph::run(Ready& ready) {
  if (ready.empty()) return;
  if (backlog.graph == this) {
    std::ranges::move(ready, std::back_inserter(*backlog.nodes));
    return;
  }
  const Backlog outer = std::exchange(backlog, {this, &ready});
  while (!ready.empty()) {
    const Ready batch = std::exchange(ready, {});
    for (const std::shared_ptr<Node>& node : batch) run_one(node);
  }
  backlog = outer;
}

void Graph::submit(const std::shared_ptr<Node>& node, std::span<const Access> accesses,
                   std::span<const After> after, bool will_wait) {
  Ready ready;
  {
    std::unique_lock lock(mutex_);
    if (pending_.size() < kMostPending) room_ = kMostPending;
    if (pending_.size() >= room_ && !on_runtime_thread && !ending_launch && !backlog.graph)
      make_room(lock);
    if (pending_.size() >= kMostAtAll && node->kind_ == Node::Kind::work && !accesses.empty())
      throw_full();
    for (const Access& access : accesses) join_writers(access);
    enrol(node);
    // Reads go first, or the node's own write would hide the writer whose result it needs.
    for (const bool writes : {false, true}) {
      for (const Access& access : accesses) {
        if (access.writes == writes && access.begin < access.end) add_access(node, access);
      }
    }
    for (const After& earlier : after) {
      if (!earlier.node->done()) {
        depend(node, *earlier.node,
               earlier.needs_result ? Node::Need::result : Node::Need::absence);
      } else if (earlier.needs_result && !node->inherited_) {
        node->inherited_ = earlier.node->error_;
      }
    }
    consider(node, ready, will_wait);
  }
  run(ready);
}

void Graph::make_room(std::unique_lock<std::mutex>& lock) {
  // Any view may be waiting for this very thread.
  std::vector<const Node*> views;
  for (const Node& node : pending_) {
    if (node.kind_ == Node::Kind::hold) views.push_back(&node);
  }
  const std::unordered_set<const Node*> stuck = with_successors(std::move(views));
  std::vector<std::shared_ptr<Node>> oldest;
  for (const Node& node : pending_) {
    if (pending_.size() - stuck.size() - oldest.size() <= kMostPending / 2) break;
    if (!stuck.contains(&node)) oldest.push_back(node.self_);
  }
  room_ = stuck.size() + kMostPending;
  lock.unlock();
  for (; !oldest.empty(); oldest.pop_back()) wait(*oldest.back());
  lock.lock();
}

void Graph::queued(Node& node, Ticket ticket, bool followable) {
  Ready ready;
  {
    const std::lock_guard lock(mutex_);
    if (node.done() || node.recalled_) return;
    node.state_ = Node::State::started;
    node.ticket_ = ticket;
    node.followable_ = followable;
    if (node.waiters_ > 0) ticket.lane->request(ticket.number);
    for (Node::Edge& edge : node.successors_) {
      tell(edge, node);
      consider(edge.node, ready);
    }
  }
  run(ready);
}

bool Graph::recall(Node& node) {
  const std::lock_guard lock(mutex_);
  const auto waiting = [](const Node::Edge& edge) {
    return edge.node->state_ == Node::State::waiting;
  };
  if (!std::ranges::all_of(node.successors_, waiting)) return false;
  for (const Node::Edge& edge : node.successors_) edge.node->may_follow_ = false;
  node.ticket_ = {};
  node.recalled_ = true;
  return true;
}

void Graph::complete(Node& node, const std::exception_ptr& error) {
  constexpr std::size_t kMostUnobserved = 1024;
  // Nodes are let go of after the lock, since that may free a whole program.
  std::shared_ptr<Node> self;
  decltype(node.successors_) successors;
  Ready ready;
  {
    const std::lock_guard lock(mutex_);
    node.error_ = error;
    if (error && unobserved_.size() < kMostUnobserved)
      unobserved_.emplace_back(node.sequence_, error);
    node.state_.store(Node::State::done, std::memory_order_release);
    pending_.erase(pending_.iterator_to(node));
    if (node.holder_ != std::thread::id()) std::erase(held_, &node);
    self = std::move(node.self_);
    successors = std::move(node.successors_);
    node.successors_.clear();
    for (const Node::Edge& edge : successors) {
      Node& later = *edge.node;
      --later.unfinished_;
      if (!edge.told) --later.unqueued_;
      const bool affected =
          edge.need == Node::Need::result ||
          (edge.need == Node::Need::bytes && later.state_ != Node::State::waiting);
      if (error && affected && !later.inherited_) later.inherited_ = error;
      consider(edge.node, ready);
    }
    if (node.waiters_ > 0) changed_.notify();
  }
  run(ready);
}

void Graph::held_by_this_thread(Node& node) {
  const std::lock_guard lock(mutex_);
  node.holder_ = std::this_thread::get_id();
  held_.push_back(&node);
}

std::unordered_set<const Node*> Graph::held_up() const {
  std::vector<const Node*> open;
  for (const Node* held : held_) {
    if (held->holder_ == std::this_thread::get_id()) open.push_back(held);
  }
  return with_successors(std::move(open));
}

std::unordered_set<const Node*> Graph::with_successors(std::vector<const Node*> open) {
  std::unordered_set<const Node*> seen(open.begin(), open.end());
  while (!open.empty()) {
    const Node* next = open.back();
    open.pop_back();
    for (const Node::Edge& edge : next->successors_) {
      if (seen.insert(edge.node.get()).second) open.push_back(edge.node.get());
    }
  }
  return seen;
}

void Graph::wait_until(Node& node, Node::State state) {
  const auto reached = [&] { return node.state_ >= state; };
  if (reached()) return;
  std::unique_lock lock(mutex_);
  if (!held_.empty() && held_up().contains(&node)) {
    for (const Ticket& ticket : node.awaited_) ticket.lane->request(ticket.number);
    throw_deadlock();
  }
  ++node.waiters_;
  // This thread has nothing better to do than what it would otherwise wake the lanes' threads for.
  auto tickets = node.awaited_;
  if (node.ticket_.lane) tickets = {node.ticket_};
  if (node.unqueued_ == 0 && !tickets.empty()) {
    lock.unlock();
    for (const Ticket& ticket : tickets) ticket.lane->land_here(ticket.number);
    lock.lock();
  }
  changed_.wait(lock, reached);
  --node.waiters_;
}

void Graph::wait_for_all() {
  std::unique_lock lock(mutex_);
  const std::uint64_t last = submitted_;
  const std::unordered_set<const Node*> stuck = held_up();
  const bool deadlock =
      std::ranges::any_of(stuck, [](const Node* node) { return node->kind_ != Node::Kind::hold; });
  // Two host tasks that each waited for the rest would wait for each other.
  while (!deadlock || !on_runtime_thread) {
    // The newest first, so that a lane lands all of its commands after one wait.
    const auto newest = std::find_if(pending_.rbegin(), pending_.rend(), [&](const Node& node) {
      const bool due =
          node.kind_ == Node::Kind::work ? node.sequence_ <= last : node.kind_ == Node::Kind::owed;
      return due && !stuck.contains(&node);
    });
    if (newest == pending_.rend()) break;
    const std::shared_ptr<Node> node = newest->self_;
    lock.unlock();
    wait(*node);
    lock.lock();
  }
  if (deadlock) throw_deadlock();
}

bool Graph::poll(Node& node) {
  if (node.done()) return true;
  const std::lock_guard lock(mutex_);
  if (node.ticket_.lane) node.ticket_.lane->request(node.ticket_.number);
  return node.done();
}

void Graph::observed(const Node& node, const std::exception_ptr& error) {
  const std::lock_guard lock(mutex_);
  // Having seen an error, the user has also seen the failures that led to it.
  std::erase_if(unobserved_, [&](const auto& entry) {
    return entry.first <= node.sequence_ && entry.second == error;
  });
}

std::exception_ptr Graph::take_unobserved() {
  const std::lock_guard lock(mutex_);
  const auto earliest =
      std::ranges::min_element(unobserved_, {}, [](const auto& entry) { return entry.first; });
  std::exception_ptr first = unobserved_.empty() ? nullptr : earliest->second;
  unobserved_.clear();
  return first;
}

}  // namespace yoke::core
