#include "kernels/helper/conditions.hpp"

#include <algorithm>
#include <set>

namespace yoke::kernels::helper {
namespace {

bool is_constant(Condition condition) { return condition <= Condition::always; }

}  // namespace

Condition Conditions::decide(const Decision& decision) {
  if (decision.yes == decision.no) return decision.yes;
  const auto [entry, added] = ids_.emplace(decision, static_cast<Condition>(decisions_.size()));
  if (added) decisions_.push_back(decision);
  return entry->second;
}

Conditions::Decision Conditions::split(Condition condition, std::uint32_t rank) const {
  return at(condition).rank == rank ? at(condition) : Decision{rank, condition, condition};
}

Condition Conditions::atom(NodeId node) {
  if (const auto value = graph_.constant_value(node)) {
    return *value != 0 ? Condition::always : Condition::never;
  }
  const auto [entry, added] = ranks_.emplace(node, atoms_.size());
  if (added) atoms_.push_back(node);
  return decide({entry->second, Condition::always, Condition::never});
}

Condition Conditions::is_set(NodeId value) {
  if (const auto found = set_values_.find(value); found != set_values_.end()) return found->second;
  const Node& node = graph_[value];
  if (node.op != Op::select) {
    return opposite(atom(graph_.make(Op::equal, graph_.as_integer(true, 1, value), 0)));
  }
  const Condition test = atom(node.operands[0]);
  const Condition yes = is_set(node.operands[1]);
  return set_values_[value] = select(test, yes, is_set(node.operands[2]));
}

NodeId Conditions::choose(Condition condition, NodeId yes, NodeId no) {
  std::map<Condition, NodeId> done{{Condition::always, yes}, {Condition::never, no}};
  const std::function<NodeId(Condition)> visit = [&](Condition part) {
    if (const auto found = done.find(part); found != done.end()) return found->second;
    const Decision decision = at(part);
    const NodeId first = visit(decision.yes);
    return done[part] = graph_.make(Op::select, atoms_[decision.rank], first, visit(decision.no));
  };
  return visit(condition);
}

Condition Conditions::select(Condition test, Condition yes, Condition no) {
  if (test == Condition::always || yes == no) return yes;
  if (test == Condition::never) return no;
  if (yes == Condition::always && no == Condition::never) return test;
  const std::array key{test, yes, no};
  if (const auto found = selections_.find(key); found != selections_.end()) return found->second;
  budget_.spend(2);
  const std::uint32_t rank = std::max({at(test).rank, at(yes).rank, at(no).rank});
  const Decision t = split(test, rank);
  const Decision y = split(yes, rank);
  const Decision n = split(no, rank);
  return selections_[key] = decide({rank, select(t.yes, y.yes, n.yes), select(t.no, y.no, n.no)});
}

Condition Conditions::given(Condition condition, Condition known) {
  if (is_constant(condition) || is_constant(known)) return condition;
  if (condition == known) return Condition::always;
  const std::array key{condition, known};
  if (const auto found = simplifications_.find(key); found != simplifications_.end()) {
    return found->second;
  }
  budget_.spend(2);
  const Decision own = at(condition);
  const Decision care = split(known, std::max(own.rank, at(known).rank));
  Condition result{};
  if (care.rank > own.rank) {
    result = given(condition, either(care.yes, care.no));
  } else if (care.yes == Condition::never) {
    result = given(own.no, care.no);
  } else if (care.no == Condition::never) {
    result = given(own.yes, care.yes);
  } else {
    result = decide({own.rank, given(own.yes, care.yes), given(own.no, care.no)});
  }
  return simplifications_[key] = result;
}

Condition Conditions::without(Condition condition, const std::function<bool(NodeId)>& chosen,
                              bool for_all) {
  std::map<Condition, Condition> done;
  const std::function<Condition(Condition)> visit = [&](Condition part) {
    if (is_constant(part)) return part;
    if (const auto found = done.find(part); found != done.end()) return found->second;
    budget_.spend();
    const Decision decision = at(part);
    const Condition yes = visit(decision.yes);
    const Condition no = visit(decision.no);
    return done[part] = !chosen(atoms_[decision.rank]) ? decide({decision.rank, yes, no})
                        : for_all                      ? both(yes, no)
                                                       : either(yes, no);
  };
  return visit(condition);
}

std::vector<NodeId> Conditions::atoms(Condition condition) const {
  std::set<Condition> seen;
  std::set<std::uint32_t> ranks;
  const std::function<void(Condition)> visit = [&](Condition part) {
    if (is_constant(part) || !seen.insert(part).second) return;
    budget_.spend();
    ranks.insert(at(part).rank);
    visit(at(part).yes);
    visit(at(part).no);
  };
  visit(condition);
  std::vector<NodeId> result;
  result.reserve(ranks.size());
  for (const std::uint32_t rank : ranks) result.push_back(atoms_[rank]);
  return result;
}

Cube Conditions::implied(Condition condition) {
  Cube cube;
  for (const NodeId node : atoms(condition)) {
    const Condition with = both(condition, atom(node));
    if (with == condition || with == Condition::never) cube.push_back({node, with == condition});
  }
  return cube;
}

Condition Conditions::all_of(const Cube& cube) {
  Condition result = Condition::always;
  for (const auto& [node, holds] : cube) {
    result = both(result, holds ? atom(node) : opposite(atom(node)));
  }
  return result;
}

std::vector<Cube> Conditions::cubes(Condition condition, std::size_t most) const {
  std::vector<Cube> result;
  Cube path;
  const std::function<void(Condition)> visit = [&](Condition part) {
    if (part == Condition::never || result.size() == most) return;
    if (part == Condition::always) {
      result.emplace_back(path.rbegin(), path.rend());
      return;
    }
    budget_.spend();
    for (const bool holds : {true, false}) {
      path.push_back({atoms_[at(part).rank], holds});
      visit(holds ? at(part).yes : at(part).no);
      path.pop_back();
    }
  };
  visit(condition);
  return result;
}

}  // namespace yoke::kernels::helper
