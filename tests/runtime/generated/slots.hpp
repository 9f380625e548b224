// Random layouts in which every work-item has elements of its own.
#pragma once

#include "tests/runtime/generated/expression.hpp"

namespace generated {

/// The work-item functions of one dimension.
struct Axis {
  explicit Axis(int d);

  Expression id, offset, size, group, groups, local_id, local_size;
};

/// A position is a mixed-radix number whose digits, in random order, tell the work-item and the
/// slot. So positions differ wherever those do.
class Slots {
 public:
  Slots(Dice& dice, int dimensions, bool sees_groups, int slots);

  Expression own(const Expression& slot) const;
  Expression of_neighbour(Dice& dice, const Expression& slot) const;
  /// Above every position.
  Expression total() const;

 private:
  /// From 0 to just under its base.
  struct Digit {
    Expression value;
    Expression base;
  };

  void add_digits(Dice& dice, const Axis& axis, bool sees_groups);
  Expression position(std::vector<Digit> digits, const Expression& slot) const;

  std::vector<Digit> digits_;
  int slots_;
  int slot_place_;
};

}  // namespace generated
