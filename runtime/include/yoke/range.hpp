#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <yoke/error.hpp>

namespace yoke {

/// A count or index, from any integer type. A negative one is an ArgumentError.
struct Size {
  template <std::integral T>
  Size(T number) : value(static_cast<std::size_t>(number)) {
    if (std::cmp_less(+number, 0)) {
      throw ArgumentError("a size cannot be negative, but is " + std::to_string(number));
    }
  }
  operator std::size_t() const { return value; }

  std::size_t value;
};

/// One to three sizes: `{n}`, `{width, height}`.
struct Sizes {
  template <std::integral... T>
    requires(sizeof...(T) >= 1 && sizeof...(T) <= 3)
  Sizes(T... sizes) : values{Size(sizes).value...}, count(sizeof...(T)) {}

  std::array<std::size_t, 3> values;
  unsigned count;
};

/// The work-items of a launch: `{n}`, or `NDRange({w, h}).local({16, 16}).offset({0, 8})`.
class NDRange {
 public:
  NDRange(std::initializer_list<Size> global);

  /// The work-group size. Without one, Yoke picks it, and any global size works.
  NDRange local(Sizes sizes) const {
    NDRange range = *this;
    range.local_ = sizes;
    return range;
  }

  /// The global id of the first work-item.
  NDRange offset(Sizes sizes) const {
    NDRange range = *this;
    range.offset_ = sizes;
    return range;
  }

  const Sizes& global_size() const { return global_; }
  const std::optional<Sizes>& local_size() const { return local_; }
  const std::optional<Sizes>& global_offset() const { return offset_; }

 private:
  Sizes global_{0};
  std::optional<Sizes> local_;
  std::optional<Sizes> offset_;
};

inline NDRange::NDRange(std::initializer_list<Size> global) {
  if (global.size() < 1 || global.size() > 3) {
    throw ArgumentError("a range has 1 to 3 dimensions, not " + std::to_string(global.size()));
  }
  global_.count = 0;
  for (const Size size : global) global_.values[global_.count++] = size;
}

/// The work-items of one piece of a launch, as half-open ranges of global ids.
struct Piece {
  std::array<std::size_t, 3> begin{0, 0, 0};
  std::array<std::size_t, 3> end{1, 1, 1};
};

}  // namespace yoke
