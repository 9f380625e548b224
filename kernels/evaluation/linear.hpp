// Intervals and linear forms over integers that are wide enough never to wrap.
#pragma once

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cstdint>

namespace yoke::kernels {

__extension__ typedef __int128 Wide;  // NOLINT(modernize-use-using): __extension__ needs a typedef

constexpr Wide power_of_two(unsigned exponent) { return Wide{1} << exponent; }
constexpr Wide magnitude(Wide value) { return value < 0 ? -value : value; }

/// `divisor` is positive.
constexpr Wide floor_divide(Wide value, Wide divisor) {
  if (value >= 0) return value < divisor ? 0 : divisor == 1 ? value : value / divisor;
  return -1 - floor_divide(-1 - value, divisor);
}

constexpr Wide common_divisor(Wide a, Wide b) {
  return b == 0 ? magnitude(a) : common_divisor(b, a % b);
}

/// Both ends are included.
struct Interval {
  Wide low = 0;
  Wide high = 0;

  Wide extent() const { return high - low; }
  Wide largest_magnitude() const { return std::max(-low, high); }
  bool contains(Wide value) const { return low <= value && value <= high; }
  Interval scaled(Wide factor) const {
    return factor < 0 ? Interval{high * factor, low * factor}
                      : Interval{low * factor, high * factor};
  }

  friend Interval operator+(Interval a, Interval b) { return {a.low + b.low, a.high + b.high}; }
  friend Interval operator|(Interval a, Interval b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
  }
  friend Interval operator&(Interval a, Interval b) {
    return {std::max(a.low, b.low), std::min(a.high, b.high)};
  }
  /// A product too large to hold is an interval far wider than any 64-bit type.
  friend Interval operator*(Interval a, Interval b) {
    constexpr Wide kHuge = power_of_two(100);
    if (a.largest_magnitude() > kHuge / (b.largest_magnitude() + 1)) return {-kHuge, kHuge};
    return a.scaled(b.low) | a.scaled(b.high);
  }
};

constexpr Interval kAnyValue{-power_of_two(63), power_of_two(63) - 1};

using VariableId = std::uint32_t;

struct Term {
  std::int64_t coefficient;
  VariableId variable;

  bool operator==(const Term&) const = default;
};

/// constant + the sum of coefficient * variable.
struct Linear {
  static constexpr std::size_t kMaxTerms = 8;
  static constexpr Wide kMaxCoefficient = power_of_two(48);

  Wide constant;
  /// In order of their variables, and none with coefficient 0.
  boost::container::static_vector<Term, kMaxTerms> terms;

  Linear(Wide value = 0) : constant(value) {}

  bool is_constant() const { return terms.empty(); }

  std::int64_t coefficient(VariableId variable) const {
    const auto term = std::ranges::find(terms, variable, &Term::variable);
    return term == terms.end() ? 0 : term->coefficient;
  }

  /// The term with the largest coefficient, of a form that is not constant.
  const Term& leading() const {
    return *std::ranges::max_element(terms, {},
                                     [](const Term& term) { return std::abs(term.coefficient); });
  }

  /// Adds factor * other. Returns false, and leaves this form useless, if the sum does not fit.
  [[nodiscard]] bool add(const Linear& other, Wide factor) {
    if (!other.is_constant() && magnitude(factor) > kMaxCoefficient) return false;
    constant += other.constant * factor;
    auto place = terms.begin();
    for (const Term& term : other.terms) {
      while (place != terms.end() && place->variable < term.variable) ++place;
      const bool present = place != terms.end() && place->variable == term.variable;
      const Wide sum = (present ? place->coefficient : 0) + term.coefficient * factor;
      if (magnitude(sum) > kMaxCoefficient) return false;
      if (sum == 0) {
        if (present) place = terms.erase(place);
      } else if (present) {
        place->coefficient = static_cast<std::int64_t>(sum);
      } else {
        if (terms.size() == kMaxTerms) return false;
        place = terms.insert(place, {static_cast<std::int64_t>(sum), term.variable});
      }
    }
    return true;
  }

  friend Linear operator+(Linear form, Wide value) {
    form.constant += value;
    return form;
  }
  friend Linear operator-(Linear form) {
    form.constant = -form.constant;
    for (Term& term : form.terms) term.coefficient = -term.coefficient;
    return form;
  }
};

}  // namespace yoke::kernels
