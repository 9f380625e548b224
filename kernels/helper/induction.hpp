// One loop in closed form: its variables as functions of its counter, and their values after it.
#pragma once

#include "kernels/helper/conditions.hpp"

namespace yoke::kernels::helper {

/// A value that a loop carries from one iteration to the next.
struct Recurrence {
  /// The unknown that stands for it in the loop's body.
  NodeId placeholder;
  unsigned bits;
  NodeId initial;
  NodeId next;
};

class Induction {
 public:
  /// `outer_counter` is 0 for an outermost loop.
  Induction(Graph& graph, Conditions& conditions, NodeId outer_counter);

  NodeId counter() const { return counter_; }
  /// The condition of being inside the loop.
  Condition inside() { return conditions_.atom(loop_); }

  /// Defines the placeholders that have a closed form, and the loop itself, once its body is known.
  void close(const std::vector<Recurrence>& recurrences, Condition goes_on, bool tests_first);
  /// The last value that an expression had in the closed loop.
  NodeId after(NodeId value);

 private:
  /// What one iteration adds: the same each time, or something between two constants.
  struct Step {
    NodeId low;
    NodeId high;
    /// Whether that comes on top of the variable's old value, and not in place of it.
    bool carries = false;
  };

  std::optional<Step> step(const Recurrence& recurrence);
  std::optional<NodeId> additive(const Recurrence& recurrence);
  std::optional<NodeId> geometric(const Recurrence& recurrence);
  std::optional<NodeId> overwritten(const Recurrence& recurrence);
  std::optional<NodeId> sticky(const Recurrence& recurrence);
  Graph::Search search_for_data() const;
  NodeId make_loop(Op op, NodeId counter, std::vector<NodeId> tests, std::int64_t traits);

  Graph& graph_;
  Conditions& conditions_;
  NodeId outer_counter_;
  NodeId counter_;
  NodeId loop_;
  NodeId last_ = 0;
  std::int64_t traits_ = 0;
};

}  // namespace yoke::kernels::helper
