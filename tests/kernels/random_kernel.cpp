#include "tests/kernels/random_kernel.hpp"

#include <fmt/core.h>

namespace yoke::testing {
namespace {

using std::int64_t;
using std::uint64_t;

struct Type {
  const char* name;
  unsigned bits;
  bool is_signed;

  int64_t wrap(uint64_t value) const {
    const unsigned spare = 64 - bits;
    return is_signed ? static_cast<int64_t>(value << spare) >> spare
                     : static_cast<int64_t>(value << spare >> spare);
  }
  bool less(int64_t a, int64_t b) const {
    return is_signed ? a < b : static_cast<uint64_t>(a) < static_cast<uint64_t>(b);
  }
};

constexpr Type kInt{"int", 32, true};
constexpr Type kUint{"uint", 32, false};
constexpr Type kLong{"long", 64, true};
constexpr Type kUlong{"ulong", 64, false};
constexpr Type kUchar{"uchar", 8, false};
constexpr Type kShort{"short", 16, true};

struct Expression {
  std::string text;
  std::function<int64_t(WorkItem&)> value;
};

enum class Jump { none, next, leave, end };

struct Statement {
  std::string text;
  std::function<Jump(WorkItem&)> run;
};

Expression literal(int64_t number) {
  return {fmt::format("({}L)", number), [=](WorkItem&) { return number; }};
}

Expression cast(Type type, const Expression& a) {
  return {fmt::format("({}){}", type.name, a.text),
          [type, a = a.value](WorkItem& item) { return type.wrap(a(item)); }};
}

struct Operator {
  const char* format;
  int64_t (*apply)(Type, int64_t, int64_t);
};

template <typename Function>
constexpr Operator modular(const char* format, Function) {
  return {format, [](Type, int64_t a, int64_t b) -> int64_t { return Function()(a, b); }};
}

constexpr Operator kAdd = modular("({} + {})", std::plus<uint64_t>());
constexpr Operator kSubtract = modular("({} - {})", std::minus<uint64_t>());
constexpr Operator kMultiply = modular("({} * {})", std::multiplies<uint64_t>());
constexpr Operator kAnd = modular("({} & {})", std::bit_and<uint64_t>());
constexpr Operator kOr = modular("({} | {})", std::bit_or<uint64_t>());
constexpr Operator kXor = modular("({} ^ {})", std::bit_xor<uint64_t>());
constexpr Operator kEqual = modular("({} == {})", std::equal_to<uint64_t>());
constexpr Operator kUnequal = modular("({} != {})", std::not_equal_to<uint64_t>());
constexpr Operator kBoth = modular("({} && {})", std::logical_and<uint64_t>());
constexpr Operator kEither = modular("({} || {})", std::logical_or<uint64_t>());
constexpr Operator kLess{"({} < {})",
                         [](Type t, int64_t a, int64_t b) -> int64_t { return t.less(a, b); }};
constexpr Operator kAtLeast{"({} >= {})",
                            [](Type t, int64_t a, int64_t b) -> int64_t { return !t.less(a, b); }};
constexpr Operator kMin{"min({}, {})",
                        [](Type t, int64_t a, int64_t b) { return t.less(a, b) ? a : b; }};
constexpr Operator kMax{"max({}, {})",
                        [](Type t, int64_t a, int64_t b) { return t.less(a, b) ? b : a; }};
constexpr Operator kDivide{"({} / {})", [](Type t, int64_t a, int64_t b) {
                             return t.is_signed ? a / b : int64_t(uint64_t(a) / uint64_t(b));
                           }};
constexpr Operator kRemainder{"({} % {})", [](Type t, int64_t a, int64_t b) {
                                return t.is_signed ? a % b : int64_t(uint64_t(a) % uint64_t(b));
                              }};
constexpr Operator kLeft{"({} << {})", [](Type t, int64_t a, int64_t b) {
                           return int64_t(uint64_t(a) << (b & (t.bits - 1)));
                         }};
constexpr Operator kRight{"({} >> {})", [](Type t, int64_t a, int64_t b) {
                            b &= t.bits - 1;
                            return t.is_signed ? a >> b : int64_t(uint64_t(a) >> b);
                          }};

/// `type` has 32 or 64 bits, so that C does not promote it.
Expression combine(Operator op, Type type, const Expression& left, const Expression& right) {
  const Expression a = cast(type, left);
  const Expression b = cast(type, right);
  return {fmt::format(fmt::runtime(op.format), a.text, b.text),
          [op, type, a = a.value, b = b.value](WorkItem& item) {
            return type.wrap(op.apply(type, a(item), b(item)));
          }};
}

Statement sequence(const Statement& a, const Statement& b) {
  return {a.text + b.text, [a = a.run, b = b.run](WorkItem& item) {
            const Jump jump = a(item);
            return jump == Jump::none ? b(item) : jump;
          }};
}

Statement branch(const Expression& test, const Statement& yes, const Statement& no) {
  return {fmt::format("if ({}) {{\n{}}} else {{\n{}}}\n", test.text, yes.text, no.text),
          [test = test.value, yes = yes.run, no = no.run](WorkItem& item) {
            return test(item) != 0 ? yes(item) : no(item);
          }};
}

Statement jump(const char* text, Jump where) {
  return {text, [=](WorkItem&) { return where; }};
}

/// Every draw is a statement of its own, so that a seed means the same to every compiler.
class Generator {
 public:
  explicit Generator(std::mt19937_64& random) : random_(random) {}

  RandomKernel kernel(const std::string& name) {
    Statement body = jump("", Jump::none);
    for (int i = 0; i < 2; ++i) body = sequence(body, declare(expression(1)));
    for (auto count = below(2) + 1; count > 0; --count) body = sequence(body, statement(2, false));
    if (stores_ == 0) body = sequence(body, store());
    return {
        fmt::format(
            "kernel void {}(global char* out, global const int* data, int p, int q) {{\n{}{}}}\n",
            name, declarations_, body.text),
        [run = body.run, count = types_.size()](WorkItem& item) {
          item.variables.resize(count);
          run(item);
        }};
  }

 private:
  uint64_t below(uint64_t count) { return random_() % count; }
  template <typename T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  Type wide_type() { return among({kInt, kInt, kInt, kUint, kLong, kUlong}); }
  Expression small() { return literal(among({1, 1, 1, 2, 2, 3, 4, 5, 8, 12, 16, 31, 100})); }

  Expression variable(std::size_t i) const {
    return {fmt::format("v{}", i), [i](WorkItem& item) { return item.variables[i]; }};
  }

  Expression work_item_function() {
    const unsigned d = among({0, 0, 1});
    const auto call = [d](const char* name, auto value) {
      return Expression{fmt::format("{}({})", name, d),
                        [=](WorkItem& item) -> int64_t { return value(item, item.grid); }};
    };
    return among<Expression>(
        {call("get_global_id", [d](auto& w, auto&) { return w.id[d]; }),
         call("get_global_id", [d](auto& w, auto&) { return w.id[d]; }),
         call("get_global_size", [d](auto&, auto& g) { return g.global[d]; }),
         call("get_local_id",
              [d](auto& w, auto& g) { return (w.id[d] - g.offset[d]) % g.local[d]; }),
         call("get_group_id",
              [d](auto& w, auto& g) { return (w.id[d] - g.offset[d]) / g.local[d]; })});
  }

  Expression leaf() {
    const uint64_t kind = below(20);
    if (kind < 8 && !types_.empty()) return variable(below(types_.size()));
    if (kind < 13) return work_item_function();
    if (kind == 13) return {"p", [](WorkItem& item) { return item.p; }};
    if (kind == 14) return {"q", [](WorkItem& item) { return item.q; }};
    if (kind == 15) return literal(among<int64_t>({0, -1, -7, 255, 0x7ffffffd, 0xfffffff0}));
    if (kind > 16) return small();
    const Expression index = combine(kAnd, kInt, leaf(), literal(WorkItem::kDataSize - 1));
    return {fmt::format("data[{}]", index.text),
            [index = index.value](WorkItem& item) { return item.data[index(item)]; }};
  }

  Expression expression(int depth) {
    if (depth <= 0) return leaf();
    const Type type = wide_type();
    const Expression a = expression(depth - 1);
    const uint64_t kind = below(12);
    if (kind == 0) return cast(among({kUchar, kShort, kUint}), a);
    if (kind == 1) return choice(a, depth - 1);
    if (kind < 6) {
      const Operator op = among({kMultiply, kMultiply, kDivide, kRemainder, kAnd, kLeft, kRight});
      return combine(op, type, a, small());
    }
    const Expression b = expression(depth - 1 - static_cast<int>(below(2)));
    if (kind == 6) {
      const Expression positive = combine(kMax, kInt, b, literal(1));
      return combine(among({kDivide, kRemainder, kLeft, kRight}), type, a, positive);
    }
    return combine(
        kind < 9 ? among({kMultiply, kAnd, kOr, kXor, kMin, kMax}) : among({kAdd, kAdd, kSubtract}),
        type, a, b);
  }

  Expression choice(const Expression& first, int depth) {
    const Type type = wide_type();
    const Expression test = condition(depth);
    const Expression yes = cast(type, first);
    const Expression no = cast(type, expression(depth));
    return {fmt::format("({} ? {} : {})", test.text, yes.text, no.text),
            [test = test.value, yes = yes.value, no = no.value](WorkItem& item) {
              return test(item) != 0 ? yes(item) : no(item);
            }};
  }

  Expression comparison(const Expression& a, const Expression& b) {
    const Type type = wide_type();
    return combine(among({kLess, kLess, kAtLeast, kEqual, kUnequal}), type, a, b);
  }

  Expression condition(int depth) {
    const Expression a = expression(depth);
    Expression test = comparison(a, leaf());
    if (below(4) > 0) return test;
    const Expression other = condition(0);
    return combine(among({kBoth, kEither}), kInt, test, other);
  }

  Statement assign(std::size_t i, const Expression& value) const {
    return {fmt::format("v{} = {};\n", i, value.text),
            [i, value = cast(types_[i], value).value](WorkItem& item) {
              item.variables[i] = value(item);
              return Jump::none;
            }};
  }

  Statement declare(const Expression& value) {
    const std::size_t i = types_.size();
    types_.push_back(below(6) == 0 ? among({kUchar, kShort}) : wide_type());
    declarations_ += fmt::format("{} v{} = 0;\n", types_[i].name, i);
    return assign(i, value);
  }

  /// Mostly the forms that a loop's variables have.
  Statement update(std::size_t i) {
    const Type type = types_[i].bits < 32 || below(8) == 0 ? wide_type() : types_[i];
    const uint64_t kind = below(12);
    if (kind == 0) return assign(i, expression(1));
    if (kind == 1) return assign(i, comparison(variable(i), leaf()));
    const Operator op = kind < 4 ? among({kMultiply, kDivide, kLeft, kRight})
                                 : among({kAdd, kAdd, kAdd, kSubtract});
    return assign(i, combine(op, type, variable(i), kind < 10 ? small() : leaf()));
  }

  Statement store_at(const Expression& place) {
    ++stores_;
    const Expression index = cast(kLong, place);
    const Type type = among({kUchar, kUchar, kShort, kInt});
    return {fmt::format("((global {}*)out)[{}] = 1;\n", type.name, index.text),
            [index = index.value, bytes = uint64_t{type.bits / 8}](WorkItem& item) {
              for (uint64_t i = 0; i < bytes; ++i) item.stores.push_back(index(item) * bytes + i);
              return Jump::none;
            }};
  }

  Statement store() { return store_at(expression(static_cast<int>(below(4)))); }
  Statement store_near(std::size_t i) {
    return store_at(combine(kAdd, kLong, variable(i), leaf()));
  }

  Statement leave_if(const Expression& test, bool in_loop) {
    const Statement end = jump("return;\n", Jump::end);
    const Statement leave =
        in_loop ? among({jump("break;\n", Jump::leave), jump("continue;\n", Jump::next), end})
                : end;
    return branch(test, leave, jump("", Jump::none));
  }

  Statement loop(int depth) {
    const Statement start = declare(below(2) == 0 ? literal(0) : expression(1));
    const std::size_t i = types_.size() - 1;
    Expression test = comparison(variable(i), expression(static_cast<int>(below(2))));
    if (below(6) == 0) test = combine(kBoth, kInt, test, condition(0));
    const Statement step = update(i);
    Statement body = statement(depth - 1, true);
    if (below(3) == 0) body = sequence(leave_if(comparison(variable(i), leaf()), true), body);
    if (below(3) == 0) body = sequence(body, update(below(types_.size())));
    if (below(3) == 0) body = sequence(body, store_near(below(types_.size())));
    const bool tests_first = below(4) > 0;
    const std::string next = step.text.substr(0, step.text.find(';'));
    const auto run = [=, test = test.value, step = step.run, body = body.run](WorkItem& item) {
      for (bool forced = !tests_first; forced || test(item) != 0; forced = false) {
        if (--item.fuel == 0) return Jump::end;
        const Jump jump = body(item);
        if (jump == Jump::end) return jump;
        if (jump == Jump::leave) break;
        step(item);
      }
      return Jump::none;
    };
    const char* format =
        tests_first ? "for (; {0}; {1}) {{\n{2}}}\n" : "do {{\n{2}}} while ({1}, {0});\n";
    const Statement whole =
        sequence(start, {fmt::format(fmt::runtime(format), test.text, next, body.text), run});
    return below(2) == 0 ? whole : sequence(whole, store_near(i));
  }

  Statement statement(int depth, bool in_loop) {
    const uint64_t kind = below(depth > 0 ? 14 : 7);
    if (kind < 3) return store();
    if (kind == 3) return update(below(types_.size()));
    if (kind == 4) return leave_if(condition(1), in_loop);
    if (kind > 9) return loop(depth);
    const Statement first = statement(depth - 1, in_loop);
    const Statement second = kind == 7 ? jump("", Jump::none) : statement(depth - 1, in_loop);
    return kind < 7 ? sequence(first, second) : branch(condition(1), first, second);
  }

  std::mt19937_64& random_;
  std::vector<Type> types_;
  std::string declarations_;
  int stores_ = 0;
};

}  // namespace

RandomKernel random_kernel(const std::string& name, std::mt19937_64& random) {
  return Generator(random).kernel(name);
}

}  // namespace yoke::testing
