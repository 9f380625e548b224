// Boolean combinations of a graph's conditions, as reduced ordered decision diagrams. Being
// canonical, they make a branch's condition vanish where its arms meet again.
#pragma once

#include "kernels/helper/graph.hpp"

namespace yoke::kernels::helper {

enum class Condition : std::uint32_t { never, always };

struct Literal {
  NodeId atom;
  bool holds;

  auto operator<=>(const Literal&) const = default;
};

/// Literals that all hold, in the order in which their atoms were first used.
using Cube = std::vector<Literal>;

class Conditions {
 public:
  Conditions(Graph& graph, Budget& budget) : graph_(graph), budget_(budget) {}

  /// A `less`, `equal` or `loop` node.
  Condition atom(NodeId node);
  /// Whether the lowest bit of a value is set.
  Condition is_set(NodeId value);
  /// The value that is `yes` where the condition holds, else `no`.
  NodeId choose(Condition condition, NodeId yes, NodeId no);
  NodeId flag(Condition condition) { return choose(condition, graph_.constant(1), 0); }
  NodeId node(const Literal& literal) {
    return literal.holds ? literal.atom : graph_.make(Op::negation, literal.atom);
  }

  Condition select(Condition test, Condition yes, Condition no);
  Condition both(Condition a, Condition b) { return select(a, b, Condition::never); }
  Condition either(Condition a, Condition b) { return select(a, Condition::always, b); }
  Condition opposite(Condition a) { return select(a, Condition::never, Condition::always); }
  bool implies(Condition a, Condition b) { return both(a, b) == a; }
  /// A condition, usually simpler, that agrees with `condition` wherever `known` holds.
  Condition given(Condition condition, Condition known);
  /// Where the condition holds for some, or for all, outcomes of the chosen atoms.
  Condition without(Condition condition, const std::function<bool(NodeId)>& chosen, bool for_all);

  std::vector<NodeId> atoms(Condition condition) const;
  /// The literals that hold wherever the condition does.
  Cube implied(Condition condition);
  Condition all_of(const Cube& cube);
  /// Disjoint cubes within the condition: all of it, unless that takes more than `most`.
  std::vector<Cube> cubes(Condition condition, std::size_t most) const;

 private:
  /// Later atoms are nearer the root, so that adding a guard takes constant time.
  struct Decision {
    std::uint32_t rank = 0;
    Condition yes = Condition::never;
    Condition no = Condition::never;

    auto operator<=>(const Decision&) const = default;
  };

  Decision at(Condition condition) const { return decisions_[static_cast<std::size_t>(condition)]; }
  Decision split(Condition condition, std::uint32_t rank) const;
  Condition decide(const Decision& decision);

  Graph& graph_;
  Budget& budget_;
  /// By rank; the two constant conditions have rank 0.
  std::vector<NodeId> atoms_{0};
  std::unordered_map<NodeId, std::uint32_t> ranks_;
  std::vector<Decision> decisions_{2};
  std::map<Decision, Condition> ids_;
  std::map<std::array<Condition, 3>, Condition> selections_;
  std::map<std::array<Condition, 2>, Condition> simplifications_;
  std::unordered_map<NodeId, Condition> set_values_;
};

}  // namespace yoke::kernels::helper
