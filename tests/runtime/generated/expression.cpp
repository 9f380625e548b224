#include "tests/runtime/generated/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace generated {
namespace {

template <class Rule>
Expression derive(std::string code, const Expression& a, const Expression& b, Rule rule) {
  return {std::move(code),
          [=](const Shape& shape) -> Bounds { return rule(a.bounds(shape), b.bounds(shape)); }};
}

std::string infix(const Expression& a, const char* operation, const Expression& b) {
  return fmt::format("({} {} {})", a.text, operation, b.text);
}

Expression within(std::string code, int low, int high) {
  return either(std::move(code), low, high);
}

Expression bitwise(const Expression& a, const char* operation, const Expression& b) {
  return derive(infix(a, operation, b), a, b, [](Bounds x, Bounds y) {
    const auto largest = static_cast<std::uint64_t>(std::max({x.high, y.high, -x.low, -y.low}));
    const auto power = static_cast<std::int64_t>(std::bit_ceil(largest + 1));
    return Bounds{std::min(x.low, y.low) < 0 ? -power : 0, power - 1};
  });
}

Expression magnitude(const Expression& a) { return either("(int)abs(" + a.text + ")", a, 0 - a); }

}  // namespace

Expression::Expression(int number)
    : text(fmt::format(fmt::runtime(number < 0 ? "({})" : "{}"), number)),
      bounds([number](const Shape&) {
        return Bounds{number, number};
      }) {}

Expression up_to(std::string code, const std::function<int(const Shape&)>& high) {
  return {std::move(code), [high](const Shape& shape) { return Bounds{0, high(shape)}; }};
}

Expression either(std::string code, const Expression& a, const Expression& b) {
  return derive(std::move(code), a, b, [](Bounds x, Bounds y) {
    return Bounds{std::min(x.low, y.low), std::max(x.high, y.high)};
  });
}

Expression operator+(const Expression& a, const Expression& b) {
  return derive(infix(a, "+", b), a, b, [](Bounds x, Bounds y) {
    return Bounds{x.low + y.low, x.high + y.high};
  });
}

Expression operator-(const Expression& a, const Expression& b) {
  return derive(infix(a, "-", b), a, b, [](Bounds x, Bounds y) {
    return Bounds{x.low - y.high, x.high - y.low};
  });
}

Expression operator*(const Expression& a, const Expression& b) {
  return derive(infix(a, "*", b), a, b, [](Bounds x, Bounds y) {
    const auto [low, high] =
        std::minmax({x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high});
    return Bounds{low, high};
  });
}

Expression operator/(const Expression& a, const Expression& divisor) {
  return derive(infix(a, "/", divisor), a, divisor, [](Bounds x, Bounds y) {
    const std::int64_t least = std::max<std::int64_t>(y.low, 1);
    return Bounds{std::min<std::int64_t>(x.low / least, 0),
                  std::max<std::int64_t>(x.high / least, 0)};
  });
}

Expression operator%(const Expression& a, const Expression& divisor) {
  return derive(infix(a, "%", divisor), a, divisor, [](Bounds x, Bounds y) {
    return Bounds{x.low < 0 ? 1 - y.high : 0, y.high - 1};
  });
}

Expression Expressions::positive() {
  return dice_.one_in(2) ? dice_.among(uniform) : dice_.among({2, 3, 4, 7, 16, 100});
}

Expression Expressions::leaf() {
  if (dice_.one_in(4)) return dice_.one_in(2) ? positive() : dice_.between(-9, 40);
  // The latest variables are favoured, so that loops and guards bear on the accesses inside them.
  return dice_.one_in(3) ? varying.back() : dice_.among(varying);
}

Expression Expressions::index(int depth) {
  if (depth == 0) return leaf();
  for (;;) {
    Expression result = combine(index(depth - 1), depth);
    const Bounds bounds = result.bounds(largest_);
    if (std::max(-bounds.low, bounds.high) < (1 << 16)) return result;
  }
}

Expression Expressions::combine(const Expression& a, int depth) {
  const Expression b = index(dice_.between(0, depth - 1));
  const Expression c = positive();
  const int bits = dice_.between(1, 4);
  const bool first = dice_.one_in(2);
  switch (dice_.between(0, 23)) {
    case 0:
      return a - b;
    case 1:
      return c - a;
    case 2:
      return a * dice_.between(-4, 9);
    case 3:
      return a * b;
    case 4:
      return a / c;
    case 5:
      return a % c;
    case 6:
      return (a + c) % c;
    case 7:
      return (a / (1 << bits) + within("", -1, 0)).spelled(infix(a, ">>", bits));
    case 8:
      return (magnitude(a) * (1 << bits)).spelled(infix(magnitude(a), "<<", bits));
    case 9:
      return first ? within(infix(a, "&", 255 >> bits), 0, 255 >> bits)
                   : bitwise(a, "&", -(1 << bits));
    case 10:
      return bitwise(a, first ? "^" : "|", dice_.one_in(2) ? b : c);
    case 11:
      return either(fmt::format("{}({}, {})", first ? "min" : "max", a.text, b.text), a, b);
    case 12:
      return either(fmt::format("clamp({}, 0, {} - 1)", a.text, c.text), 0, c);
    case 13:
      return magnitude(a - c);
    case 14:
      return (a * c + b).spelled(fmt::format("mad24({}, {}, {})", a.text, c.text, b.text));
    case 15:
      return either(fmt::format("({} ? {} : {})", condition(0), a.text, b.text), a, b);
    case 16:
      return within(fmt::format("(int)({}){}", first ? "uchar" : "char", a.text), -128, 255);
    case 17:  // Unsigned arithmetic that wraps below zero.
      return either(fmt::format("(int)(((uint){} - {}u) % (uint){})", a.text, bits, c.text), 0, c);
    case 18:
      return (a + b).spelled(fmt::format("(int)((size_t){} + (long){})", a.text, b.text));
    case 19:
    case 20:
      return a * c + b;
    default:
      return a + b;
  }
}

std::string Expressions::condition(int depth) {
  if (depth > 0 && dice_.one_in(2)) {
    const std::string left = condition(depth - 1), right = condition(depth - 1);
    const char* negation = dice_.one_in(4) ? "!" : "";
    return fmt::format("{}({} {} {})", negation, left, dice_.among({"&&", "&&", "||"}), right);
  }
  const Expression left = index(dice_.one_in(3));
  const Expression right = dice_.one_in(3) ? leaf() : positive();
  const char* cast = dice_.one_in(6) ? "(uint)" : "";
  return fmt::format("({}{} {} {})", cast, left.text,
                     dice_.among({"<", "<", "<=", ">", ">=", "==", "!="}), right.text);
}

}  // namespace generated
