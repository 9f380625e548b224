#pragma once

#include <array>

namespace generated {

/// What varies between launches of one generated kernel.
struct Shape {
  int size(int dimension) const { return groups[dimension] * local[dimension]; }

  std::array<int, 3> groups{1, 1, 1};
  std::array<int, 3> local{1, 1, 1};
  std::array<int, 3> offset{0, 0, 0};
  /// Two scalar arguments, at least 1.
  int p = 1;
  int q = 1;
};

/// No launch in 1, 2 or 3 dimensions exceeds these in any field.
inline Shape largest_shape(int dimensions) {
  constexpr std::array<Shape, 3> kLargest{{{{48, 1, 1}, {64, 1, 1}, {300, 0, 0}, 40, 700},
                                           {{9, 9, 1}, {16, 4, 1}, {20, 20, 0}, 40, 100},
                                           {{5, 5, 6}, {4, 3, 2}, {9, 9, 9}, 12, 30}}};
  return kLargest.at(dimensions - 1);
}

}  // namespace generated
