// The expressions of one kernel while they are being built. Equal expressions share a node.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <unordered_map>

#include "kernels/accesses.hpp"
#include "kernels/helper/budget.hpp"

namespace yoke::kernels::helper {

class Graph {
 public:
  explicit Graph(Budget& budget) : budget_(budget) { intern({}); }

  /// Folds constants. A condition that is decided becomes the constant 0 or 1.
  NodeId add(const Node& node);
  NodeId make(Op op, NodeId a, NodeId b = 0, NodeId c = 0) {
    return add({.op = op, .operands = {a, b, c}});
  }
  NodeId constant(std::int64_t value) { return intern({.value = value}); }
  NodeId as_integer(bool is_signed, unsigned bits, NodeId a);
  /// 1 where the condition `op` holds, else 0.
  NodeId flag(Op op, NodeId a, NodeId b);
  /// `a` where it lies from `low` to `high`, else anything.
  NodeId only_within(NodeId a, std::int64_t low, std::int64_t high);
  NodeId list(const std::vector<NodeId>& items);

  /// A node that equals no other.
  NodeId fresh(Op op, NodeId a = 0, NodeId b = 0, NodeId c = 0);
  /// Data of that width, which may differ in each iteration of `counter`'s loop (0 for none).
  NodeId unknown(unsigned bits, NodeId counter = 0);
  /// Any value, though not because of data.
  NodeId unspecified();

  /// From now on the unknown `placeholder` stands for `value`, wherever it is used.
  void define(NodeId placeholder, NodeId value) { definitions_[placeholder] = value; }
  NodeId resolve(NodeId id) const;
  const Node& operator[](NodeId id) const { return nodes_[resolve(id)]; }
  std::optional<std::int64_t> constant_value(NodeId id) const;

  using Replacement = std::function<std::optional<NodeId>(NodeId)>;
  /// `root`, with what `replacement` gives in place of each node that it answers for.
  NodeId rewrite(NodeId root, const Replacement& replacement);
  NodeId substitute(NodeId root, NodeId old_node, NodeId new_node);

  /// Tells which expressions contain a node of some kind. Valid until the next `define`.
  class Search {
   public:
    Search(const Graph& graph, std::function<bool(NodeId)> wanted)
        : graph_(graph), wanted_(std::move(wanted)) {}
    bool operator()(NodeId root);

   private:
    const Graph& graph_;
    std::function<bool(NodeId)> wanted_;
    std::unordered_map<NodeId, bool> found_;
  };
  Search search_for(NodeId node) const {
    return {*this, [node](NodeId id) { return id == node; }};
  }

 private:
  NodeId intern(const Node& node);
  std::optional<NodeId> fold(const Node& node);
  /// Applies `apply` to each constant of a tree of selects.
  NodeId for_each_choice(NodeId choices, const std::function<NodeId(NodeId)>& apply);

  Budget& budget_;
  /// A deque, since references to nodes are held while others are made.
  std::deque<Node> nodes_;
  /// By node: whether it is a constant, or selects among such.
  std::vector<bool> is_choice_;
  std::map<Node, NodeId> ids_;
  std::unordered_map<NodeId, NodeId> definitions_;
  std::uint32_t next_identity_ = 1;
};

}  // namespace yoke::kernels::helper
