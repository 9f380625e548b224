#include "kernels/evaluation/arithmetic.hpp"

#include <bit>

namespace yoke::kernels::arithmetic {
namespace {

Linear modular(Linear form) {
  form.constant = static_cast<std::int64_t>(form.constant);
  return form;
}

unsigned trailing_zeros(const Linear& form) {
  auto bits = static_cast<std::uint64_t>(form.constant);
  for (const Term& term : form.terms) bits |= static_cast<std::uint64_t>(term.coefficient);
  return std::countr_zero(bits);
}

/// Whether b lies wholly in the low bits that are zero in a.
bool fits_below(const Domain& domain, const Linear& a, const Linear& b) {
  const Interval values = domain.range(b);
  return values.low >= 0 && values.high < power_of_two(trailing_zeros(a));
}

/// a & mask where the mask is one run of bits.
Linear bit_field(Domain& domain, const Linear& a, std::uint64_t mask) {
  const unsigned low = std::countr_zero(mask);
  const unsigned width = std::popcount(mask);
  Linear field = domain.divide(a, power_of_two(low)).quotient;
  if (low + width < 64) field = domain.divide(field, power_of_two(width)).remainder;
  return add(domain, 0, field, power_of_two(low));
}

Division divide_by_constant(Domain& domain, const Linear& a, Wide divisor) {
  const Interval values = domain.range(a);
  std::optional<unsigned> negative;
  if (values.low >= 0 || values.high <= 0) {
    negative = values.low < 0;
  } else if (!domain.is_vague(a)) {
    negative = domain.choose(2);
  }
  if (!negative) {
    return {domain.some({values.low / divisor, values.high / divisor}),
            domain.some(values & Interval{1 - divisor, divisor - 1})};
  }
  if (*negative == 0) {
    domain.require(a);
    return domain.divide(a, divisor);
  }
  if (values.high > 0) domain.require(-a + -1);
  const Division mirrored = domain.divide(-a, divisor);
  return {-mirrored.quotient, -mirrored.remainder};
}

/// 2 to the power of a shift's amount, which is not negative. Any more than 64 acts like 64.
Wide shift_factor(Wide amount) {
  return power_of_two(static_cast<unsigned>(std::clamp<Wide>(amount, 0, 64)));
}

}  // namespace

Linear wrap(Domain& domain, const Linear& a, unsigned bits, bool is_signed) {
  const Wide lowest = is_signed ? -power_of_two(bits - 1) : 0;
  const Interval values = domain.range(a);
  if (values.low >= lowest && values.high < lowest + power_of_two(bits)) return a;
  return domain.divide(a + -lowest, power_of_two(bits)).remainder + lowest;
}

Linear add(Domain& domain, const Linear& a, const Linear& b, Wide factor) {
  Linear result = domain.sum(a, modular(b), static_cast<std::int64_t>(factor));
  result.constant = static_cast<std::int64_t>(result.constant);
  return result;
}

Linear multiply(Domain& domain, const Linear& a, const Linear& b) {
  if (b.is_constant()) return add(domain, 0, a, b.constant);
  if (a.is_constant()) return add(domain, 0, b, a.constant);
  return domain.some(domain.range(a) * domain.range(b));
}

Division divide(Domain& domain, const Linear& a, const Linear& b) {
  const Interval divisors = domain.range(b);
  // OpenCL gives a division by zero an unspecified value, and carries on.
  if (divisors.contains(0)) return {domain.some(kAnyValue), domain.some(kAnyValue)};
  Division result;
  if (divisors.extent() == 0) {
    result = divide_by_constant(domain, a, magnitude(divisors.low));
  } else {
    const Interval values = domain.range(a);
    const Wide largest = divisors.largest_magnitude();
    const Wide smallest = largest - divisors.extent();
    result = {domain.some(Interval{values.low / smallest, values.high / smallest} |
                          Interval{values.low / largest, values.high / largest}),
              domain.some((values | Interval{}) & Interval{1 - largest, largest - 1})};
  }
  if (divisors.low < 0) result.quotient = -result.quotient;
  return result;
}

Linear shift_left(Domain& domain, const Linear& a, Linear amount) {
  if (domain.enumerate(amount)) return add(domain, 0, a, shift_factor(amount.constant));
  const Interval amounts = domain.range(amount);
  return domain.some(domain.range(a) *
                     Interval{shift_factor(amounts.low), shift_factor(amounts.high)});
}

Linear shift_right(Domain& domain, const Linear& a, Linear amount) {
  if (domain.enumerate(amount)) return domain.divide(a, shift_factor(amount.constant)).quotient;
  const Interval values = domain.range(a);
  const auto shifted = [&](Wide by) {
    return Interval{floor_divide(values.low, shift_factor(by)),
                    floor_divide(values.high, shift_factor(by))};
  };
  const Interval amounts = domain.range(amount);
  return domain.some(shifted(amounts.low) | shifted(amounts.high));
}

Linear bit_and(Domain& domain, const Linear& a, const Linear& b) {
  if (a.is_constant()) {
    return b.is_constant() ? Linear(a.constant & b.constant) : bit_and(domain, b, a);
  }
  if (fits_below(domain, a, b) || fits_below(domain, b, a)) return 0;
  if (b.is_constant()) {
    const auto mask = static_cast<std::uint64_t>(b.constant);
    if (mask == 0) return 0;
    const std::uint64_t run = mask >> std::countr_zero(mask);
    if ((run & (run + 1)) == 0) return bit_field(domain, a, mask);
    // Clearing a few low bits keeps a value near where it was.
    if (b.constant < 0) return add(domain, a, bit_and(domain, a, ~b.constant), -1);
  }
  Interval result = kAnyValue;
  for (const Interval operand : {domain.range(a), domain.range(b)}) {
    if (operand.low >= 0) {
      result = {0, result.low < 0 ? operand.high : std::min(result.high, operand.high)};
    }
  }
  return domain.some(result);
}

Linear minimum(Domain& domain, const Linear& a, const Linear& b, bool exactly) {
  const Linear excess = domain.sum(a, b, -1);
  const Interval excesses = domain.range(excess);
  if (excesses.high <= 0) return a;
  if (excesses.low >= 0) return b;
  const bool strided = std::abs(excess.leading().coefficient) > 1;
  if ((exactly || strided) && !domain.is_vague(excess)) {
    if (const std::optional<unsigned> second = domain.choose(2)) {
      domain.require(*second != 0 ? excess + -1 : -excess);
      return *second != 0 ? b : a;
    }
  }
  const Interval x = domain.range(a);
  const Interval y = domain.range(b);
  return domain.some({std::min(x.low, y.low), std::min(x.high, y.high)});
}

Linear either(Domain& domain, const Linear& a, const Linear& b) {
  const Interval both = domain.range(a) | domain.range(b);
  const Interval distance = domain.range(domain.sum(a, b, -1)) | Interval{};
  if (domain.range(b).extent() + distance.extent() > both.extent()) return domain.some(both);
  return domain.sum(b, domain.some(distance));
}

}  // namespace yoke::kernels::arithmetic
