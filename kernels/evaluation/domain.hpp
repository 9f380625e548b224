// The work-items and loop iterations under consideration, as a box of integer variables.
//
// Conditions and divisions that do not leave a box are split into cases that do, so that addresses
// stay linear and their sets exact. Where that fails the domain grows, and knows that it has.
#pragma once

#include <utility>
#include <vector>

#include "kernels/evaluation/cases.hpp"
#include "kernels/evaluation/linear.hpp"

namespace yoke::kernels {

/// `count` values, `step` apart.
struct Stride {
  Wide step;
  Wide count;
};

/// `first` plus one value of each stride: a superset of a form's values, and equal if `exact`.
struct Lattice {
  Wide first = 0;
  boost::container::static_vector<Stride, 2 * Linear::kMaxTerms> strides;
  bool exact = true;

  Wide last() const {
    Wide value = first;
    for (const Stride& stride : strides) value += stride.step * (stride.count - 1);
    return value;
  }
};

struct Division {
  Linear quotient;
  Linear remainder;
};

class Domain {
 public:
  struct Checkpoint {
    std::size_t variables, changes, replacements, facts, settled_variables;
    bool exact, empty;
  };

  /// A new variable that takes every value of `range`, whatever the others do.
  Linear every(Interval range) { return add_variable(range, false); }
  /// A new variable that takes some values of `range`. Beyond 68 bits it is right modulo 2^64.
  Linear some(Interval range);
  /// a + factor * b.
  Linear sum(const Linear& a, const Linear& b, Wide factor = 1);
  /// Rounds down; `divisor` is positive.
  Division divide(Linear form, Wide divisor);

  /// Rewrites a form in terms of the variables that still vary.
  void settle(Linear& form) const {
    if (settled_variables_ > 0 && !form.is_constant()) substitute(form);
  }
  Interval range(const Linear& form) const {
    return facts_.empty() || form.terms.size() < 2 ? box_range(form) : range_by_facts(form);
  }
  Lattice lattice(Linear form) const;
  /// Whether the form has a variable made by `some`.
  bool is_vague(const Linear& form) const;
  /// The id that the next variable will get.
  VariableId next_variable() const { return static_cast<VariableId>(variables_.size()); }

  /// Keeps the points where form >= 0.
  void require(Linear form);
  void require_nonzero(const Linear& form);
  /// Makes a form with few values constant, with a case for each. Returns whether it is constant.
  bool enumerate(Linear& form);

  /// Whether no point is left, and whether every point left really occurs.
  bool empty() const { return empty_; }
  bool exact() const { return exact_; }
  void approximate() { exact_ = false; }

  std::optional<unsigned> choose(unsigned count) {
    return cases_ != nullptr ? cases_->choose(count, may_branch_) : std::nullopt;
  }
  /// Sets where choices come from (null for nowhere), and returns the source so far.
  Cases* choose_from(Cases* cases) { return std::exchange(cases_, cases); }
  void stop_branching() { may_branch_ = false; }

  Checkpoint checkpoint() const {
    return {variables_.size(),
            changes_.size(),
            replacements_.size(),
            facts_.size(),
            settled_variables_,
            exact_,
            empty_};
  }
  /// Whether anything but new variables came after the checkpoint.
  bool changed_since(const Checkpoint& point) const {
    return changes_.size() != point.changes || facts_.size() != point.facts ||
           exact_ != point.exact || empty_ != point.empty;
  }
  void restore(const Checkpoint& point);

 private:
  static constexpr std::uint32_t kNotReplaced = ~0U;

  struct Variable {
    Interval range;
    bool vague;
    std::uint32_t replacement = kNotReplaced;
  };
  struct Change {
    VariableId id;
    Variable before;
  };
  /// What is known beyond the box.
  struct Fact {
    Linear form;
    Interval range;
  };

  Linear add_variable(Interval range, bool vague);
  void change(VariableId id, const Variable& after);
  void narrow(VariableId id, Interval range);
  void substitute(Linear& form) const;
  Interval box_range(const Linear& form) const;
  Interval range_by_facts(const Linear& form) const;
  bool factor_out(const Fact& fact, Linear& form, Lattice& lattice) const;
  void add_fact(const Linear& form, Interval range);
  bool require_by_leading_term(const Linear& form);
  std::optional<Division> split_variable(Linear form, Wide divisor);
  Division estimate_division(const Linear& form, Wide divisor, Interval quotients);

  boost::container::small_vector<Variable, 16> variables_;
  boost::container::small_vector<Change, 16> changes_;
  boost::container::small_vector<Linear, 4> replacements_;
  std::vector<Fact> facts_;
  /// How many variables were fixed or replaced. Usually none is, and forms need no rewriting.
  std::size_t settled_variables_ = 0;
  bool exact_ = true;
  bool empty_ = false;
  Cases* cases_ = nullptr;
  bool may_branch_ = true;
};

}  // namespace yoke::kernels
