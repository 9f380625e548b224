#pragma once

#include <algorithm>
#include <yoke/range.hpp>

#include "samples/support/data.hpp"

namespace samples {

/// The shape of a reduction in which each work-group of 256 items folds one tile of the input.
struct Tiles {
  /// Tiles grow with the input, so that the groups' own results stay few.
  explicit Tiles(std::size_t size)
      : elements(size),
        length(256 * std::clamp<unsigned>(elements >> 16, 1, 64)),
        count(divide_up(elements, length)) {}

  static yoke::NDRange range(std::size_t tiles) {
    return yoke::NDRange({tiles * 256}).local({256});
  }

  /// How many of the input's elements the tiles [begin, end) hold.
  unsigned elements_in(std::size_t begin, std::size_t end) const {
    return static_cast<unsigned>(std::min(end * length, elements) - begin * length);
  }

  std::size_t elements;
  unsigned length;
  std::size_t count;
};

}  // namespace samples
