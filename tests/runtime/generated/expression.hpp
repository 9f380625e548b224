// Integer expressions in OpenCL C that know bounds on their own value, so that buffers can be made
// large enough for them. The bounds owe nothing to the analysis under test.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tests/runtime/generated/dice.hpp"
#include "tests/runtime/generated/shape.hpp"

namespace generated {

struct Bounds {
  std::int64_t low;
  std::int64_t high;
};

/// Of type int. Its bounds only widen as a shape grows.
struct Expression {
  Expression(int number);
  Expression(std::string code, std::function<Bounds(const Shape&)> limits)
      : text(std::move(code)), bounds(std::move(limits)) {}

  /// The same bounds for other code.
  Expression spelled(std::string code) const { return {std::move(code), bounds}; }

  std::string text;
  std::function<Bounds(const Shape&)> bounds;
};

/// `code`, whose value is from 0 to `high`.
Expression up_to(std::string code, const std::function<int(const Shape&)>& high);
/// `code`, whose value lies between those of `a` and `b`, or is one of them.
Expression either(std::string code, const Expression& a, const Expression& b);

Expression operator+(const Expression& a, const Expression& b);
Expression operator-(const Expression& a, const Expression& b);
Expression operator*(const Expression& a, const Expression& b);
/// The divisor is positive.
Expression operator/(const Expression& a, const Expression& divisor);
Expression operator%(const Expression& a, const Expression& divisor);

/// Makes random expressions from the variables that are in scope.
class Expressions {
 public:
  Expressions(Dice& dice, int dimensions) : dice_(dice), largest_(largest_shape(dimensions)) {}

  /// An expression whose every step stays small enough to index a buffer.
  Expression index(int depth);
  std::string condition(int depth);

  /// Values that differ between work-items, and positive ones that do not.
  std::vector<Expression> varying;
  std::vector<Expression> uniform;

 private:
  Expression leaf();
  Expression positive();
  Expression combine(const Expression& a, int depth);

  Dice& dice_;
  Shape largest_;
};

}  // namespace generated
