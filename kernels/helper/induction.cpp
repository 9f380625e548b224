#include "kernels/helper/induction.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace yoke::kernels::helper {
namespace {

constexpr std::size_t kMaxListed = 8;
/// Small enough that a counter times a step cannot wrap.
constexpr std::int64_t kMaxVaryingStep = 4096;

/// Looks through conversions that keep the low `bits` bits.
NodeId low_bits(const Graph& graph, NodeId id, unsigned bits) {
  const Node& node = graph[id];
  const bool keeps = (node.op == Op::as_signed || node.op == Op::as_unsigned) && node.bits >= bits;
  return keeps ? low_bits(graph, node.operands[0], bits) : graph.resolve(id);
}

}  // namespace

Induction::Induction(Graph& graph, Conditions& conditions, NodeId outer_counter)
    : graph_(graph),
      conditions_(conditions),
      outer_counter_(outer_counter),
      counter_(graph.fresh(Op::counter)),
      loop_(graph.unknown(1)) {}

Graph::Search Induction::search_for_data() const {
  return {graph_, [this](NodeId id) {
            return graph_[id].op == Op::unknown && graph_[id].operands[0] == counter_;
          }};
}

std::optional<Induction::Step> Induction::step(const Recurrence& recurrence) {
  Graph::Search varies = graph_.search_for(counter_);
  const auto small = [&](NodeId id) {
    const std::optional<std::int64_t> value = graph_.constant_value(id);
    return value && *value >= -kMaxVaryingStep && *value <= kMaxVaryingStep;
  };
  const auto bounded = [&](const Step& s) { return small(s.low) && small(s.high); };
  const auto lower = [&](NodeId a, NodeId b) { return graph_[a].value < graph_[b].value; };

  // A value less the placeholder, if it carries that; else the value itself.
  std::unordered_map<NodeId, std::optional<Step>> done{{recurrence.placeholder, Step{0, 0, true}}};
  std::function<std::optional<Step>(NodeId)> excess;
  const auto compute = [&](NodeId id) -> std::optional<Step> {
    if (!varies(id)) return Step{id, id};
    const Op op = graph_[id].op;
    const auto [a, b, c] = graph_[id].operands;
    const bool adds = op == Op::add || op == Op::subtract;
    if (!adds && op != Op::select) return std::nullopt;
    const std::optional<Step> x = excess(adds ? a : b);
    const std::optional<Step> y = x ? excess(adds ? b : c) : std::nullopt;
    if (!y || (adds ? y->carries && (x->carries || op != Op::add) : x->carries != y->carries)) {
      return std::nullopt;
    }
    const bool carries = x->carries || y->carries;
    if (x->low == x->high && y->low == y->high && (adds || x->low == y->low || !varies(a))) {
      const NodeId exact =
          adds ? graph_.make(op, x->low, y->low) : graph_.make(op, a, x->low, y->low);
      return Step{exact, exact, carries};
    }
    if (!bounded(*x) || !bounded(*y)) return std::nullopt;
    if (!adds)
      return Step{std::min(x->low, y->low, lower), std::max(x->high, y->high, lower), carries};
    const Step sum{graph_.make(op, x->low, op == Op::add ? y->low : y->high),
                   graph_.make(op, x->high, op == Op::add ? y->high : y->low), carries};
    return bounded(sum) ? std::optional(sum) : std::nullopt;
  };
  excess = [&](NodeId id) {
    id = low_bits(graph_, id, recurrence.bits);
    if (const auto found = done.find(id); found != done.end()) return found->second;
    return done[id] = compute(id);
  };
  const std::optional<Step> result = excess(recurrence.next);
  return result && result->carries ? result : std::nullopt;
}

std::optional<NodeId> Induction::additive(const Recurrence& recurrence) {
  const std::optional<Step> each = step(recurrence);
  if (!each) return std::nullopt;
  const NodeId low = graph_.make(Op::multiply, counter_, each->low);
  const NodeId high = graph_.make(Op::multiply, counter_, each->high);
  return graph_.make(Op::add, recurrence.initial,
                     low == high ? low : graph_.fresh(Op::unknown, counter_, low, high));
}

std::optional<NodeId> Induction::geometric(const Recurrence& recurrence) {
  const Node& node = graph_[low_bits(graph_, recurrence.next, recurrence.bits)];
  auto [value, factor, unused] = node.operands;
  if (node.op == Op::multiply && graph_.constant_value(value)) std::swap(value, factor);
  const std::int64_t amount = graph_.constant_value(factor).value_or(0);
  if (amount <= 0 || low_bits(graph_, value, recurrence.bits) != recurrence.placeholder) {
    return std::nullopt;
  }
  const bool shifts = node.op == Op::shift_left || node.op == Op::shift_right;
  const auto positive = static_cast<std::uint64_t>(amount);
  if (shifts ? amount >= 64 : !std::has_single_bit(positive)) return std::nullopt;
  const NodeId total = graph_.make(Op::multiply, counter_,
                                   graph_.constant(shifts ? amount : std::countr_zero(positive)));
  if (node.op == Op::shift_left || node.op == Op::multiply) {
    return graph_.make(Op::shift_left, recurrence.initial, total);
  }
  // Halving must see the variable as a number of its own width, so that it stays one.
  const Node& number = graph_[value];
  if (number.bits != recurrence.bits ||
      graph_.resolve(number.operands[0]) != recurrence.placeholder) {
    return std::nullopt;
  }
  const NodeId start = graph_.substitute(value, recurrence.placeholder, recurrence.initial);
  if (node.op == Op::shift_right || (node.op == Op::divide && number.op == Op::as_unsigned)) {
    return graph_.make(Op::shift_right, start, total);
  }
  if (node.op != Op::divide || recurrence.bits > 32) return std::nullopt;
  const NodeId exponent = graph_.make(Op::minimum, total, graph_.constant(32));
  return graph_.make(Op::divide, start, graph_.make(Op::shift_left, graph_.constant(1), exponent));
}

/// A variable that each iteration sets anew holds what the one before it computed.
std::optional<NodeId> Induction::overwritten(const Recurrence& recurrence) {
  if (search_for_data()(recurrence.next)) return std::nullopt;
  const NodeId previous = graph_.make(Op::subtract, counter_, graph_.constant(1));
  return graph_.make(Op::select, graph_.make(Op::equal, counter_, 0), recurrence.initial,
                     graph_.substitute(recurrence.next, counter_, previous));
}

/// A flag that no iteration can change back keeps the value that it starts with.
std::optional<NodeId> Induction::sticky(const Recurrence& recurrence) {
  for (const NodeId stuck : {graph_.constant(0), graph_.constant(1)}) {
    if (graph_.substitute(recurrence.next, recurrence.placeholder, stuck) != stuck) continue;
    const NodeId starts_stuck = graph_.flag(
        Op::equal, graph_.as_integer(false, recurrence.bits, recurrence.initial), stuck);
    return conditions_.choose(conditions_.is_set(starts_stuck), stuck,
                              graph_.unknown(recurrence.bits, counter_));
  }
  return std::nullopt;
}

NodeId Induction::make_loop(Op op, NodeId counter, std::vector<NodeId> tests, std::int64_t traits) {
  if (tests.size() > kMaxListed) {
    tests.resize(kMaxListed);
    traits &= ~LoopTraits::kComplete;
  }
  Graph::Search varies = graph_.search_for(counter);
  std::set<NodeId> seen;
  std::vector<NodeId> invariants;
  const std::function<void(NodeId)> collect = [&](NodeId id) {
    const Node& node = graph_[id];
    if (node.op == Op::constant || !seen.insert(id).second) return;
    if (varies(id) || node.op >= Op::less) {
      // The parts of an inner loop's end have values only within that loop.
      if (node.op != Op::last) std::ranges::for_each(node.operands, collect);
    } else if (node.op != Op::counter && invariants.size() < kMaxListed) {
      invariants.push_back(id);
    }
  };
  std::ranges::for_each(tests, collect);
  return graph_.add({.op = op,
                     .value = traits,
                     .operands = {counter, graph_.list(tests), graph_.list(invariants)}});
}

void Induction::close(const std::vector<Recurrence>& recurrences, Condition goes_on,
                      bool tests_first) {
  for (const auto solve :
       {&Induction::additive, &Induction::geometric, &Induction::overwritten, &Induction::sticky}) {
    for (const Recurrence& recurrence : recurrences) {
      if (graph_.resolve(recurrence.placeholder) != recurrence.placeholder) continue;
      const std::optional<NodeId> value = (this->*solve)(recurrence);
      if (!value) continue;
      graph_.define(recurrence.placeholder, *value);
      if (solve == &Induction::geometric) traits_ |= LoopTraits::kGeometric;
    }
  }
  const Cube needed = conditions_.implied(goes_on);
  if (conditions_.all_of(needed) == goes_on) traits_ |= LoopTraits::kComplete;
  std::vector<NodeId> tests;
  for (const Literal& literal : needed) tests.push_back(conditions_.node(literal));
  // A body that never repeats is one whose condition fails at once.
  if (goes_on == Condition::never) tests = {graph_.make(Op::less, counter_, 0)};
  graph_.define(loop_, make_loop(Op::loop, counter_, tests,
                                 traits_ | (tests_first ? LoopTraits::kTestsFirst : 0)));

  // The last iteration may be asked for inside the loop itself, so it gets a counter of its own.
  if (std::erase_if(tests, search_for_data()) > 0) traits_ &= ~LoopTraits::kComplete;
  const NodeId own_counter = graph_.fresh(Op::counter);
  for (NodeId& test : tests) test = graph_.substitute(test, counter_, own_counter);
  last_ = make_loop(Op::last, own_counter, tests, traits_);
  if ((graph_[last_].value & LoopTraits::kComplete) == 0) {
    last_ = graph_.fresh(Op::unknown, outer_counter_, 0, last_);
  }
}

NodeId Induction::after(NodeId value) {
  return graph_.rewrite(value, [&](NodeId id) -> std::optional<NodeId> {
    if (id == counter_) return last_;
    Node node = graph_[id];
    if (node.op != Op::unknown || node.operands[0] != counter_) return std::nullopt;
    node.operands = {outer_counter_, after(node.operands[1]), after(node.operands[2])};
    return graph_.add(node);
  });
}

}  // namespace yoke::kernels::helper
