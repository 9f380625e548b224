// How far loops run. A limit is guessed from a condition's slope and then proved: if the condition
// fails at some iteration for every work-item, none gets further, whatever wraps on the way.
#include "kernels/evaluation/evaluator.hpp"

namespace yoke::kernels {
namespace {

/// More iterations than one work-item can run in days.
constexpr Wide kEndless = power_of_two(50);
/// A doubling or halving value has stopped changing by then.
constexpr Wide kMaxDoublings = 64;
/// Loops whose lengths depend on each other take exponential time, so after this many values all
/// further ones count as endless.
constexpr std::size_t kLimitingSteps = 200000;

template <typename Visit>
void for_each_in(const std::vector<Node>& nodes, NodeId list, const Visit& visit) {
  for (; nodes[list].op == Op::list; list = nodes[list].operands[1]) visit(nodes[list].operands[0]);
}

}  // namespace

bool Evaluator::ends_at(const Node& loop, NodeId condition, const Linear& iteration) {
  return suppose([&] {
    bind(loop.operands[0], iteration);
    return decide(test(condition, true)) == false;
  });
}

/// The condition as margin >= 0, if that is linear in variables that exist already. "Not equal"
/// becomes the inequality that holds until the two sides meet.
std::optional<Linear> Evaluator::linear_margin(const Node& loop, NodeId condition,
                                               const Linear& counter) {
  const VariableId first_new = domain_.next_variable();
  return suppose([&]() -> std::optional<Linear> {
    bind(loop.operands[0], counter);
    const auto [kind, margin] = test(condition, true);
    if (kind == Test::Kind::zero ||
        (!margin.is_constant() && margin.terms.back().variable >= first_new)) {
      return std::nullopt;
    }
    if (kind == Test::Kind::nonnegative) return margin;
    const bool rising = counter.is_constant()
                            ? margin.constant < 0
                            : margin.coefficient(counter.terms.front().variable) > 0;
    return (rising ? -margin : margin) + -1;
  });
}

Evaluator::Limit Evaluator::limit_by(const Node& loop, NodeId condition) {
  // The margin at the first iteration, and what each further one takes from it.
  Wide slope = 0;
  std::optional<Linear> start = suppose([&] {
    const Linear counter = domain_.every({0, 1});
    std::optional<Linear> margin = linear_margin(loop, condition, counter);
    if (margin) {
      slope = -margin->coefficient(counter.terms.front().variable);
      if (!margin->add(counter, slope)) margin.reset();
    }
    return margin;
  });
  if (start && slope > 0) {
    const Interval margins = domain_.range(*start);
    const Wide guess = std::clamp<Wide>(floor_divide(margins.high, slope) + 1, 0, kEndless);
    if (slope == 1 && margins.low >= -1 && !start->is_constant() &&
        ends_at(loop, condition, *start + 1)) {
      return {guess, *start + 1};
    }
    if (ends_at(loop, condition, guess)) return {guess, std::nullopt};
  }
  const Wide tries = (loop.value & LoopTraits::kGeometric) != 0 ? kMaxDoublings : 1;
  for (Wide guess = 0; guess <= tries; ++guess) {
    if (ends_at(loop, condition, guess)) return {guess, std::nullopt};
  }
  // A bound that is read anew in each iteration still has a highest value.
  const auto highest = [&](Wide iteration) {
    return suppose([&] {
      bind(loop.operands[0], iteration);
      return domain_.range(test(condition, true).margin).high;
    });
  };
  const Wide first = highest(0);
  const Wide drop = first - highest(1);
  const Wide guess = drop > 0 ? std::clamp<Wide>(first / drop + 1, 0, kEndless) : kEndless;
  return {guess < kEndless && ends_at(loop, condition, guess) ? guess : kEndless, std::nullopt};
}

Evaluator::Limit Evaluator::limit(const Node& loop) {
  Limit result{kEndless, std::nullopt};
  if (steps_ > kLimitingSteps) return result;
  // These may need cases, which suppositions cannot have.
  for_each_in(nodes_, loop.operands[2], [&](NodeId invariant) { value(invariant); });
  for_each_in(nodes_, loop.operands[1], [&](NodeId condition) {
    const Limit own = limit_by(loop, condition);
    result.iterations = std::min(result.iterations, own.iterations);
    if (own.per_item) result.per_item = own.per_item;
  });
  return result;
}

void Evaluator::enter(const Node& loop) {
  const Limit most = limit(loop);
  const Linear counter = domain_.every({0, most.iterations});
  if (most.iterations > 0) {
    const VariableId variable = counter.terms.front().variable;
    if ((loop.value & LoopTraits::kComplete) == 0) domain_.approximate();
    const bool tests_first = (loop.value & LoopTraits::kTestsFirst) != 0;
    // An iteration is reached if all before it passed. Under a falling margin that is the same as
    // the one before it passing, or itself where the accesses are under the conditions anyway.
    boost::container::small_vector<Linear, 2> passed;
    for_each_in(nodes_, loop.operands[1], [&](NodeId condition) {
      if (tests_first && !domain_.exact()) return;
      const std::optional<Linear> margin = linear_margin(loop, condition, counter);
      const std::int64_t slope = margin ? margin->coefficient(variable) : 1;
      const bool inequality =
          nodes_[condition].op == Op::less || nodes_[nodes_[condition].operands[0]].op == Op::less;
      // A margin from "not equal" can be stepped over, or start below zero.
      if (slope > 0 || domain_.is_vague(*margin) ||
          (!inequality && domain_.range(*margin + -slope).low < 0)) {
        domain_.approximate();
      } else if (!tests_first) {
        passed.push_back(*margin + -slope);
      }
    });
    for (const Linear& margin : passed) {
      if (domain_.range(margin).low >= 0) continue;
      const std::optional<unsigned> later = domain_.choose(2);
      if (!later) {
        domain_.approximate();
        continue;
      }
      domain_.require(*later != 0 ? counter + -1 : -counter);
      if (*later != 0) domain_.require(margin);
    }
    if (most.per_item) domain_.require(domain_.sum(*most.per_item, counter, -1));
  }
  bind(loop.operands[0], counter);
}

Linear Evaluator::last(const Node& loop) {
  // Copies of a loop share their counter, so the values known now would be those of another copy.
  if (places_[loop.operands[0]] != 0) return domain_.some({0, kEndless});
  const Limit most = limit(loop);
  if (most.iterations == 0) return 0;
  if (most.iterations == kEndless) return domain_.some({0, kEndless});
  // The limit is reached if nothing else ends the loop, and every iteration before it passes.
  const bool own_end = most.per_item && domain_.range(*most.per_item).high <= most.iterations;
  const Linear end = own_end ? *most.per_item : Linear(most.iterations);
  const bool reached = (loop.value & LoopTraits::kComplete) != 0 && suppose([&] {
                         const Linear counter = domain_.every({0, most.iterations - 1});
                         domain_.require(domain_.sum(end + -1, counter, -1));
                         bind(loop.operands[0], counter);
                         bool passes = true;
                         for_each_in(nodes_, loop.operands[1], [&](NodeId condition) {
                           passes = passes && decide(test(condition, true)) == true;
                         });
                         return passes;
                       });
  return reached ? end : domain_.some({0, most.iterations});
}

}  // namespace yoke::kernels
