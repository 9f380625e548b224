#include "kernels/helper/scopes.hpp"

#include <algorithm>
#include <set>

namespace yoke::kernels::helper {
namespace {

constexpr std::size_t kMaxCubes = 12;

/// Copies nodes out of a graph, operands first.
class NodeWriter {
 public:
  explicit NodeWriter(Graph& graph) : graph_(graph) {}

  NodeId write(NodeId id) {
    id = graph_.resolve(id);
    if (const auto found = written_.find(id); found != written_.end()) return found->second;
    if (depth(id) > kMaxNodeDepth) throw GivingUp("the kernel's expressions nest too deeply");
    Node node = graph_[is_cut(id) ? graph_.unknown(64) : id];
    for (NodeId& operand : node.operands) operand = write(operand);
    if (nodes_.size() == kMaxNodes) throw GivingUp("the kernel is too large to analyse");
    nodes_.push_back(node);
    return written_[id] = nodes_.size() - 1;
  }

  std::vector<Node> finish() { return std::move(nodes_); }

 private:
  /// A long chain of arithmetic, as in a hash, ends as an unknown. Results of these operations are
  /// only known modulo 2^64 anyway.
  bool is_cut(NodeId id) {
    const Op op = graph_[id].op;
    const bool modular = (op >= Op::add && op <= Op::bit_and) || op == Op::select;
    return modular && uncut_depth(id) > kMaxNodeDepth * 3 / 4;
  }
  unsigned depth(NodeId id) { return id == 0 ? 0 : is_cut(id) ? 2 : uncut_depth(id); }
  unsigned uncut_depth(NodeId id) {
    if (const auto found = depths_.find(id); found != depths_.end()) return found->second;
    unsigned deepest = 0;
    for (const NodeId operand : graph_[id].operands) {
      deepest = std::max(deepest, depth(graph_.resolve(operand)));
    }
    return depths_[id] = deepest + 1;
  }

  Graph& graph_;
  std::vector<Node> nodes_{Node{}};
  std::unordered_map<NodeId, NodeId> written_{{0, 0}};
  std::unordered_map<NodeId, unsigned> depths_;
};

class Arranger {
 public:
  Arranger(Graph& graph, Conditions& conditions)
      : graph_(graph),
        conditions_(conditions),
        writer_(graph),
        has_data_(graph, [&graph](NodeId id) { return graph[id].op == Op::unknown; }) {}

  void add(Access access, Condition guard) {
    const Condition may = possible_guard(guard, access.address);
    const Condition must = access.certain
                               ? conditions_.without(
                                     guard, [&](NodeId atom) { return is_blind(atom); }, true)
                               : Condition::never;
    access.data_dependent = has_data_(access.address);
    access.address = writer_.write(access.address);
    std::vector<Cube> cubes = conditions_.cubes(may, kMaxCubes + 1);
    const bool listed = cubes.size() <= kMaxCubes;
    if (!listed) cubes = {conditions_.implied(may)};
    access.certain = listed && must == may;
    for (const Cube& cube : cubes) place(access, cube);
    if (access.certain) return;
    access.possible = false;
    access.certain = true;
    for (const Cube& cube : conditions_.cubes(must, kMaxCubes)) place(access, cube);
  }

  Accesses finish() { return {writer_.finish(), std::move(body_), {}, {}}; }

 private:
  bool is_loop(NodeId atom) const { return graph_[atom].op == Op::loop; }

  /// Whether data alone decides a value or condition, so that it says nothing about work-items.
  bool is_blind(NodeId id) {
    if (is_loop(id) || !has_data_(id)) return false;
    if (const auto found = blind_.find(id); found != blind_.end()) return found->second;
    const Node& node = graph_[id];
    const auto [a, b, c] = node.operands;
    const auto tells = [&](NodeId arm) {
      return !is_blind(arm) && (!is_blind(a) || !graph_.constant_value(arm));
    };
    if (node.op == Op::select) return blind_[id] = !tells(b) && !tells(c);
    // Either operand of these is a bound.
    if (node.op == Op::minimum || node.op == Op::maximum) {
      return blind_[id] = is_blind(a) && is_blind(b);
    }
    return blind_[id] = node.op == Op::unknown || is_blind(a) || is_blind(b);
  }

  /// Drops tests of data, unless the address or a loop's length is made of that same data.
  Condition possible_guard(Condition guard, NodeId address) {
    const std::vector<NodeId> atoms = conditions_.atoms(guard);
    if (std::ranges::none_of(atoms, [&](NodeId atom) { return is_blind(atom); })) return guard;
    std::set<NodeId> relevant;
    Graph::Search collect(graph_, [&](NodeId id) {
      if (graph_[id].op == Op::unknown) relevant.insert(id);
      return false;
    });
    collect(address);
    for (const NodeId atom : atoms) {
      if (is_loop(atom)) collect(graph_[atom].operands[2]);
    }
    Graph::Search matters(graph_, [&](NodeId id) { return relevant.contains(id); });
    return conditions_.without(
        guard, [&](NodeId atom) { return is_blind(atom) && (relevant.empty() || !matters(atom)); },
        false);
  }

  void place(Access access, const Cube& cube) {
    const auto loops =
        std::ranges::count_if(cube, [&](const Literal& l) { return is_loop(l.atom); });
    std::ptrdiff_t spare = kMaxScopeDepth - loops;
    if (spare < 0) throw GivingUp("the kernel's loops nest too deeply");
    Scope* scope = &body_;
    for (const Literal& literal : cube) {
      if (!is_loop(literal.atom) && spare-- <= 0) {
        access.certain = false;
        continue;
      }
      const NodeId condition = write_condition(literal);
      const auto inner = std::ranges::find(scope->scopes, condition, &Scope::condition);
      scope = inner != scope->scopes.end() ? &*inner : &scope->scopes.emplace_back();
      scope->condition = condition;
    }
    if (access.possible || access.certain) scope->accesses.push_back(std::move(access));
  }

  NodeId write_condition(const Literal& literal) {
    return writer_.write(conditions_.node(literal));
  }

  Graph& graph_;
  Conditions& conditions_;
  NodeWriter writer_;
  Graph::Search has_data_;
  std::unordered_map<NodeId, bool> blind_;
  Scope body_;
};

}  // namespace

Accesses arrange_in_scopes(Graph& graph, Conditions& conditions,
                           const std::vector<GuardedAccess>& accesses) {
  // The same store in both arms of a branch is one store with no branch.
  std::vector<GuardedAccess> distinct;
  const auto identity = [&](const GuardedAccess& entry) {
    const Access& a = entry.access;
    return std::tuple(a.kind, a.combine, a.parameter, graph.resolve(a.address), a.bytes, a.width,
                      a.certain, a.steers_loop, entry.counter);
  };
  std::map<decltype(identity(accesses.front())), std::size_t> places;
  for (const GuardedAccess& entry : accesses) {
    const auto [place, added] = places.emplace(identity(entry), distinct.size());
    if (added) distinct.push_back(entry);
    Condition& guard = distinct[place->second].guard;
    guard = conditions.either(guard, entry.guard);
  }
  Arranger arranger(graph, conditions);
  for (const GuardedAccess& entry : distinct) arranger.add(entry.access, entry.guard);
  return arranger.finish();
}

}  // namespace yoke::kernels::helper
