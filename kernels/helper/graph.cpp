#include "kernels/helper/graph.hpp"

#include <algorithm>
#include <limits>

namespace yoke::kernels::helper {
namespace {

bool is_wrap(Op op) { return op == Op::as_signed || op == Op::as_unsigned; }

std::optional<std::int64_t> fold_constants(const Node& node, std::int64_t a, std::int64_t b) {
  const auto x = static_cast<std::uint64_t>(a);
  const auto y = static_cast<std::uint64_t>(b);
  const unsigned spare = 64 - node.bits;
  switch (node.op) {
    case Op::add:
      return x + y;
    case Op::subtract:
      return x - y;
    case Op::multiply:
      return x * y;
    case Op::bit_and:
      return a & b;
    case Op::less:
      return a < b;
    case Op::equal:
      return a == b;
    case Op::negation:
      return a == 0;
    case Op::as_signed:
      return static_cast<std::int64_t>(x << spare) >> spare;
    case Op::as_unsigned:
      // A constant node cannot hold 2^63 or more.
      if (spare == 0 && a < 0) return std::nullopt;
      return x << spare >> spare;
    default:
      return std::nullopt;
  }
}

}  // namespace

NodeId Graph::intern(const Node& node) {
  budget_.spend();
  const auto [entry, added] = ids_.emplace(node, nodes_.size());
  if (added) {
    const auto [a, b, c] = node.operands;
    nodes_.push_back(node);
    is_choice_.push_back(node.op == Op::constant ||
                         (node.op == Op::select && is_choice_[b] && is_choice_[c]));
  }
  return entry->second;
}

NodeId Graph::resolve(NodeId id) const {
  const auto found = definitions_.find(id);
  return found == definitions_.end() ? id : resolve(found->second);
}

std::optional<std::int64_t> Graph::constant_value(NodeId id) const {
  const Node& node = (*this)[id];
  return node.op == Op::constant ? std::optional(node.value) : std::nullopt;
}

std::optional<NodeId> Graph::fold(const Node& node) {
  const auto [a, b, c] = node.operands;
  const std::optional<std::int64_t> x = constant_value(a);
  const std::optional<std::int64_t> y = constant_value(b);
  if (const auto folded = x && y ? fold_constants(node, *x, *y) : std::nullopt) {
    return constant(*folded);
  }
  if (node.op == Op::select && (x || b == c)) return x == 0 ? c : b;
  if (node.op == Op::add && x == 0) return b;
  if ((node.op == Op::add || node.op == Op::subtract) && y == 0) return a;
  if (node.op == Op::multiply && (y == 0 || y == 1)) return y == 0 ? 0 : a;
  if (is_wrap(node.op)) {
    const Node& inner = nodes_[a];
    if (is_wrap(inner.op) && inner.bits >= node.bits) {
      return as_integer(node.op == Op::as_signed, node.bits, inner.operands[0]);
    }
    if (is_wrap(inner.op) && (inner.op == Op::as_unsigned || node.op == Op::as_signed)) return a;
    if (!x && is_choice_[a]) {
      return for_each_choice(
          a, [&](NodeId leaf) { return as_integer(node.op == Op::as_signed, node.bits, leaf); });
    }
  }
  return std::nullopt;
}

NodeId Graph::add(const Node& node) {
  Node resolved = node;
  for (NodeId& operand : resolved.operands) operand = resolve(operand);
  const std::optional<NodeId> folded = fold(resolved);
  return folded ? *folded : intern(resolved);
}

NodeId Graph::as_integer(bool is_signed, unsigned bits, NodeId a) {
  return add({.op = is_signed ? Op::as_signed : Op::as_unsigned,
              .bits = static_cast<std::uint8_t>(bits),
              .operands = {a}});
}

NodeId Graph::for_each_choice(NodeId choices, const std::function<NodeId(NodeId)>& apply) {
  std::unordered_map<NodeId, NodeId> done;
  const std::function<NodeId(NodeId)> visit = [&](NodeId id) {
    if (const auto found = done.find(id); found != done.end()) return found->second;
    const auto [condition, yes, no] = nodes_[id].operands;
    return done[id] = nodes_[id].op == Op::select
                          ? make(Op::select, condition, visit(yes), visit(no))
                          : apply(id);
  };
  return visit(choices);
}

NodeId Graph::flag(Op op, NodeId a, NodeId b) {
  const auto test = [&](NodeId left) {
    return make(Op::select, make(op, left, b), constant(1), 0);
  };
  // A test of a stored flag is a test of whatever set it.
  return is_choice_[resolve(a)] && constant_value(b) ? for_each_choice(resolve(a), test) : test(a);
}

NodeId Graph::only_within(NodeId a, std::int64_t low, std::int64_t high) {
  // Division by zero gives any value, and equal calls then give the same node.
  const NodeId anything = make(Op::divide, a, 0);
  return make(Op::select, make(Op::less, a, constant(low)), anything,
              make(Op::select, make(Op::less, constant(high), a), anything, a));
}

NodeId Graph::unspecified() { return make(Op::divide, constant(next_identity_++), 0); }

NodeId Graph::list(const std::vector<NodeId>& items) {
  NodeId rest = 0;
  for (auto item = items.rbegin(); item != items.rend(); ++item) rest = make(Op::list, *item, rest);
  return rest;
}

NodeId Graph::fresh(Op op, NodeId a, NodeId b, NodeId c) {
  return add({.op = op, .index = next_identity_++, .operands = {a, b, c}});
}

NodeId Graph::unknown(unsigned bits, NodeId counter) {
  const std::int64_t high = std::numeric_limits<std::int64_t>::max() >> (64 - bits);
  return fresh(Op::unknown, counter, constant(-high - 1), constant(high));
}

NodeId Graph::rewrite(NodeId root, const Replacement& replacement) {
  std::unordered_map<NodeId, NodeId> done{{0, 0}};
  const std::function<NodeId(NodeId)> visit = [&](NodeId id) {
    id = resolve(id);
    if (const auto found = done.find(id); found != done.end()) return found->second;
    if (const std::optional<NodeId> replaced = replacement(id)) return done[id] = *replaced;
    Node node = nodes_[id];
    for (NodeId& operand : node.operands) operand = visit(operand);
    return done[id] = add(node);
  };
  return visit(root);
}

NodeId Graph::substitute(NodeId root, NodeId old_node, NodeId new_node) {
  return rewrite(
      root, [&](NodeId id) { return id == old_node ? std::optional(new_node) : std::nullopt; });
}

bool Graph::Search::operator()(NodeId root) {
  root = graph_.resolve(root);
  if (root == 0) return false;
  if (const auto known = found_.find(root); known != found_.end()) return known->second;
  graph_.budget_.spend();
  return found_[root] =
             wanted_(root) || std::ranges::any_of(graph_[root].operands, std::ref(*this));
}

}  // namespace yoke::kernels::helper
