#include "tests/runtime/generated/slots.hpp"

#include <fmt/core.h>

namespace generated {
namespace {

Expression query(const char* function, int d, const std::function<int(const Shape&)>& high) {
  return up_to(fmt::format("(int)get_{}({})", function, d), high);
}

}  // namespace

Axis::Axis(int d)
    : id(query("global_id", d, [d](const Shape& s) { return s.offset[d] + s.size(d) - 1; })),
      offset(query("global_offset", d, [d](const Shape& s) { return s.offset[d]; })),
      size(query("global_size", d, [d](const Shape& s) { return s.size(d); })),
      group(query("group_id", d, [d](const Shape& s) { return s.groups[d] - 1; })),
      groups(query("num_groups", d, [d](const Shape& s) { return s.groups[d]; })),
      local_id(query("local_id", d, [d](const Shape& s) { return s.local[d] - 1; })),
      local_size(query("local_size", d, [d](const Shape& s) { return s.local[d]; })) {}

Slots::Slots(Dice& dice, int dimensions, bool sees_groups, int slots) : slots_(slots) {
  for (int d = dimensions - 1; d >= 0; --d) add_digits(dice, Axis(d), sees_groups);
  const int last = static_cast<int>(digits_.size()) - 1;
  if (dice.one_in(2)) {
    for (int i = last; i > 0; --i) std::swap(digits_[i], digits_[dice.between(0, i)]);
  }
  if (dice.one_in(3)) {
    Digit& padded = digits_[dice.between(0, last)];
    padded.base = padded.base + dice.between(1, 9);
  }
  slot_place_ = dice.between(0, last + 1);
}

void Slots::add_digits(Dice& dice, const Axis& axis, bool sees_groups) {
  const Expression item = (axis.size - 1).spelled((axis.id - axis.offset).text);
  const int part = dice.among({2, 3, 8});
  switch (dice.between(sees_groups ? 0 : 2, 10)) {
    case 0:
      digits_.insert(digits_.end(), {{axis.group, axis.groups}, {axis.local_id, axis.local_size}});
      break;
    case 1:
      digits_.insert(digits_.end(), {{axis.groups - 1 - axis.group, axis.groups},
                                     {axis.local_id, axis.local_size}});
      break;
    case 2:
      digits_.push_back({axis.size - 1 - item, axis.size});
      break;
    case 3:
      digits_.push_back({(item + up_to("p", &Shape::p)) % axis.size, axis.size});
      break;
    case 4:
      digits_.insert(digits_.end(), {{item / part, axis.size / part + 1}, {item % part, part}});
      break;
    case 5:
      digits_.push_back({(axis.size + 3).spelled("(" + item.text + " ^ 3)"), axis.size + 4});
      break;
    case 6:
    case 7:
      digits_.push_back({axis.id, axis.size + axis.offset});
      break;
    default:
      digits_.push_back({item, axis.size});
  }
}

Expression Slots::position(std::vector<Digit> digits, const Expression& slot) const {
  digits.insert(digits.begin() + slot_place_, {slot, slots_});
  Expression sum = digits[0].value;
  for (std::size_t i = 1; i < digits.size(); ++i) sum = sum * digits[i].base + digits[i].value;
  return sum;
}

Expression Slots::own(const Expression& slot) const { return position(digits_, slot); }

Expression Slots::of_neighbour(Dice& dice, const Expression& slot) const {
  std::vector<Digit> digits = digits_;
  for (Digit& digit : digits) {
    const Expression last = digit.base - 1;
    digit.value = last.spelled(
        fmt::format("clamp({} + ({}), 0, {})", digit.value.text, dice.between(-2, 2), last.text));
  }
  return position(digits, slot);
}

Expression Slots::total() const {
  Expression product = slots_;
  for (const Digit& digit : digits_) product = product * digit.base;
  return product;
}

}  // namespace generated
