#include "kernels/evaluation/domain.hpp"

namespace yoke::kernels {
namespace {

/// With Linear's limit on coefficients, this keeps every sum of products within 128 bits.
constexpr Wide kMaxVariable = power_of_two(68);
constexpr std::size_t kMaxFacts = 32;

void add_stride(Lattice& lattice, Wide step, Interval range) {
  lattice.first += range.scaled(step).low;
  lattice.strides.push_back({magnitude(step), range.extent() + 1});
}

}  // namespace

Linear Domain::add_variable(Interval range, bool vague) {
  if (range.low >= range.high) return range.low;
  Linear form;
  form.terms.push_back({1, next_variable()});
  variables_.push_back({range, vague});
  return form;
}

Linear Domain::some(Interval range) {
  return add_variable(range.largest_magnitude() > kMaxVariable ? kAnyValue : range, true);
}

void Domain::change(VariableId id, const Variable& after) {
  changes_.push_back({id, std::exchange(variables_[id], after)});
  if (after.range.extent() == 0 || after.replacement != kNotReplaced) ++settled_variables_;
}

void Domain::narrow(VariableId id, Interval range) {
  change(id, {range, variables_[id].vague, variables_[id].replacement});
}

void Domain::restore(const Checkpoint& point) {
  for (; changes_.size() > point.changes; changes_.pop_back()) {
    variables_[changes_.back().id] = changes_.back().before;
  }
  variables_.erase(variables_.begin() + point.variables, variables_.end());
  replacements_.erase(replacements_.begin() + point.replacements, replacements_.end());
  facts_.erase(facts_.begin() + point.facts, facts_.end());
  settled_variables_ = point.settled_variables;
  exact_ = point.exact;
  empty_ = point.empty;
}

Linear Domain::sum(const Linear& a, const Linear& b, Wide factor) {
  Linear result = a;
  if (!result.add(b, factor)) result = some(range(a) + range(b) * Interval{factor, factor});
  return result;
}

void Domain::substitute(Linear& form) const {
  for (std::size_t i = 0; i < form.terms.size();) {
    const Term term = form.terms[i];
    const Variable& variable = variables_[term.variable];
    if (variable.replacement != kNotReplaced) {
      // A replacement has later variables only, so this loop meets them in turn.
      Linear replaced = form;
      replaced.terms.erase(replaced.terms.begin() + i);
      if (replaced.add(replacements_[variable.replacement], term.coefficient)) {
        form = replaced;
        continue;
      }
    } else if (variable.range.extent() == 0) {
      form.constant += variable.range.low * term.coefficient;
      form.terms.erase(form.terms.begin() + i);
      continue;
    }
    ++i;
  }
}

bool Domain::is_vague(const Linear& form) const {
  return std::ranges::any_of(form.terms,
                             [&](const Term& term) { return variables_[term.variable].vague; });
}

Interval Domain::box_range(const Linear& form) const {
  Interval result{form.constant, form.constant};
  for (const Term& term : form.terms) {
    result = result + variables_[term.variable].range.scaled(term.coefficient);
  }
  return result;
}

Interval Domain::range_by_facts(const Linear& form) const {
  const Interval box = box_range(form);
  const Lattice values = lattice(form);
  const Interval both = box & Interval{values.first, values.last()};
  return both.extent() < 0 ? box : both;
}

/// Moves a multiple of the fact's form from `form` into a stride, if that narrows the whole.
bool Domain::factor_out(const Fact& fact, Linear& form, Lattice& lattice) const {
  Linear known = fact.form;
  settle(known);
  const Interval values = fact.range & box_range(known);
  if (values.extent() < 0 || values.largest_magnitude() > kMaxVariable) return false;
  for (auto pivot = known.terms.rbegin(); pivot != known.terms.rend(); ++pivot) {
    const std::int64_t coefficient = form.coefficient(pivot->variable);
    if (coefficient == 0 || coefficient % pivot->coefficient != 0) continue;
    const Wide factor = coefficient / pivot->coefficient;
    Linear rest = form;
    if (rest.add(known, -factor) &&
        box_range(rest).extent() + values.scaled(factor).extent() < box_range(form).extent()) {
      form = rest;
      add_stride(lattice, factor, values);
      return true;
    }
  }
  return false;
}

Lattice Domain::lattice(Linear form) const {
  settle(form);
  Lattice result;
  for (auto fact = facts_.rbegin(); fact != facts_.rend(); ++fact) {
    if (result.strides.size() < Linear::kMaxTerms && factor_out(*fact, form, result)) {
      result.exact = false;
    }
  }
  result.first += form.constant;
  for (const Term& term : form.terms) {
    add_stride(result, term.coefficient, variables_[term.variable].range);
  }
  result.exact = result.exact && exact_ && !is_vague(form);
  return result;
}

void Domain::add_fact(const Linear& form, Interval range) {
  // Larger forms would overflow when scaled, and say nothing about an address.
  if (facts_.size() < kMaxFacts && box_range(form).largest_magnitude() <= kMaxVariable) {
    facts_.push_back({form, range});
  }
}

void Domain::require(Linear form) {
  settle(form);
  const Interval values = range(form);
  if (values.low >= 0) return;
  if (values.high < 0) {
    empty_ = true;
    return;
  }
  const bool vague = is_vague(form);
  if (vague) approximate();
  // No term can fall further below its own maximum than the form's maximum lies above zero.
  const Wide room = box_range(form).high;
  for (const Term& term : form.terms) {
    const Wide step = std::abs(term.coefficient);
    const Interval range = variables_[term.variable].range;
    if (range.extent() * step <= room) continue;
    const Wide kept = floor_divide(room, step);
    narrow(term.variable, term.coefficient > 0 ? Interval{range.high - kept, range.high}
                                               : Interval{range.low, range.low + kept});
  }
  settle(form);
  if (box_range(form).low >= 0 || (!vague && require_by_leading_term(form))) return;
  approximate();
  add_fact(form, {0, values.high});
}

/// Where one term outweighs the rest, as a row does its columns, only its last value is in doubt.
bool Domain::require_by_leading_term(const Linear& form) {
  const Term leading = form.leading();
  const Wide step = std::abs(leading.coefficient);
  const Wide rest = box_range(form).extent() - step * variables_[leading.variable].range.extent();
  const std::optional<unsigned> doubtful = rest <= step ? choose(2) : std::nullopt;
  if (!doubtful) return false;
  const Interval range = variables_[leading.variable].range;
  const bool rising = leading.coefficient > 0;
  if (*doubtful == 0) {
    narrow(leading.variable, range + (rising ? Interval{1, 0} : Interval{0, -1}));
  } else {
    const Wide end = rising ? range.low : range.high;
    narrow(leading.variable, {end, end});
    require(form);
  }
  return true;
}

void Domain::require_nonzero(const Linear& form) {
  const Interval values = range(form);
  if (!values.contains(0)) return;
  std::optional<unsigned> negative;
  if (values.low == 0 || values.high == 0) {
    negative = values.high == 0;
  } else if (!is_vague(form)) {
    negative = choose(2);
  }
  if (!negative) return approximate();
  require((*negative != 0 ? -form : form) + -1);
}

bool Domain::enumerate(Linear& form) {
  constexpr Wide kMaxValues = 65;
  settle(form);
  if (form.terms.size() != 1 || is_vague(form)) return form.is_constant();
  const VariableId id = form.terms.front().variable;
  const Interval values = variables_[id].range;
  if (values.extent() >= kMaxValues) return false;
  const std::optional<unsigned> pick = choose(static_cast<unsigned>(values.extent()) + 1);
  if (!pick) return false;
  narrow(id, {values.low + *pick, values.low + *pick});
  settle(form);
  return true;
}

Division Domain::divide(Linear form, Wide divisor) {
  if (divisor == 1) return {form, 0};
  settle(form);
  const Interval values = range(form);
  const Interval quotients{floor_divide(values.low, divisor), floor_divide(values.high, divisor)};
  if (quotients.extent() == 0 || empty_) return {quotients.low, form + -quotients.low * divisor};

  const Wide leading = std::abs(form.leading().coefficient);
  if (leading >= divisor) {
    Linear whole;
    Linear rest = form.constant;
    const auto small = static_cast<std::int64_t>(divisor);
    for (const auto& [coefficient, variable] : form.terms) {
      if (coefficient / small != 0) whole.terms.push_back({coefficient / small, variable});
      if (coefficient % small != 0) rest.terms.push_back({coefficient % small, variable});
    }
    const Division part = divide(rest, divisor);
    return {sum(whole, part.quotient), part.remainder};
  }
  if (leading == 1 && form.terms.size() == 1 && !is_vague(form)) {
    if (std::optional<Division> result = split_variable(form, divisor)) return *result;
  } else if (const std::optional<unsigned> upper =
                 quotients.extent() == 1 ? choose(2) : std::nullopt) {
    const Linear beyond = form + -quotients.high * divisor;
    require(*upper != 0 ? beyond : -beyond + -1);
    return {quotients.low + *upper, *upper != 0 ? beyond : beyond + divisor};
  } else if (const Wide factor = common_divisor(divisor, leading); factor > 1) {
    const Division low = divide(form, factor);
    const Division high = divide(low.quotient, divisor / factor);
    return {high.quotient, sum(low.remainder, high.remainder, factor)};
  }
  return estimate_division(form, divisor, quotients);
}

/// Replaces the form's one variable by a row and a column, with a case for each partial row.
std::optional<Division> Domain::split_variable(Linear form, Wide divisor) {
  const Interval values = box_range(form);
  const Wide first_row = floor_divide(values.low + divisor - 1, divisor);
  const Wide end_row = floor_divide(values.high + 1, divisor);
  if (first_row * divisor != values.low || end_row * divisor != values.high + 1) {
    const std::optional<unsigned> upper = choose(2);
    if (!upper) return std::nullopt;
    const Wide cut = (first_row * divisor != values.low ? first_row : end_row) * divisor;
    require(*upper != 0 ? form + -cut : -form + (cut - 1));
    return divide(form, divisor);
  }
  Division result{every({first_row, end_row - 1}), every({0, divisor - 1})};
  Linear replacement = result.remainder + -form.constant;
  if (!replacement.add(result.quotient, divisor)) return std::nullopt;
  const Term term = form.terms.front();
  // Where a form has no room for the replacement, the old variable stays in it as a vague one.
  change(term.variable,
         {variables_[term.variable].range, true, static_cast<std::uint32_t>(replacements_.size())});
  replacements_.push_back(term.coefficient > 0 ? replacement : -replacement);
  return result;
}

/// Keeps remainder = form - divisor * quotient where it can, so that the two add up again.
Division Domain::estimate_division(const Linear& form, Wide divisor, Interval quotients) {
  constexpr Wide kMaxRelated = power_of_two(40);
  const Interval remainders{0, divisor - 1};
  if (is_vague(form) || divisor >= power_of_two(31) ||
      box_range(form).largest_magnitude() > kMaxRelated) {
    return {some(quotients), some(remainders)};
  }
  for (const Fact& fact : facts_) {
    Linear scaled = form;
    if (fact.range.low == 0 && fact.range.high == remainders.high && scaled.add(fact.form, -1) &&
        scaled.constant == 0 && scaled.terms.size() == 1 &&
        scaled.leading().coefficient == divisor) {
      scaled.terms.front().coefficient = 1;
      return {scaled, fact.form};
    }
  }
  const Linear quotient = some(quotients);
  Linear remainder = form;
  if (facts_.size() == kMaxFacts || !remainder.add(quotient, -divisor)) {
    return {quotient, some(remainders)};
  }
  add_fact(remainder, remainders);
  return {quotient, remainder};
}

}  // namespace yoke::kernels
