// The index space of a launch, and boxes of its work-groups.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace yoke::scheduler {

using Groups = std::uint64_t;
using Items = std::uint64_t;
using Index3 = std::array<std::uint64_t, 3>;

/// Consecutive work-groups along the dimension that a launch is split on.
struct Span {
  Groups begin = 0;
  Groups end = 0;

  Groups size() const { return end - begin; }
  bool empty() const { return begin >= end; }
  bool operator==(const Span&) const = default;
};

/// A half-open box of work-groups, or of work-items where its name says so.
struct Box {
  Index3 begin{0, 0, 0};
  Index3 end{1, 1, 1};

  std::uint64_t size(unsigned dimension) const { return end[dimension] - begin[dimension]; }
  std::uint64_t volume() const { return size(0) * size(1) * size(2); }
  bool operator==(const Box&) const = default;
};

/// An NDRange with its local size settled. Unused dimensions have size 1.
///
/// `local` need not divide `global` for a kernel that cannot see its work-groups; the last group
/// along that dimension is then short.
struct Grid {
  unsigned dimensions = 1;
  Index3 global{1, 1, 1};
  Index3 local{1, 1, 1};
  Index3 offset{0, 0, 0};

  Groups groups(unsigned dimension) const {
    return (global[dimension] + local[dimension] - 1) / local[dimension];
  }

  Box whole() const { return {{0, 0, 0}, {groups(0), groups(1), groups(2)}}; }

  /// The groups of `span` along `dimension`, and all groups along the others.
  Box slab(unsigned dimension, Span span) const {
    Box box = whole();
    box.begin[dimension] = span.begin;
    box.end[dimension] = span.end;
    return box;
  }

  /// The global ids of the work-items in a box of groups.
  Box items(const Box& box) const {
    Box ids;
    for (unsigned d = 0; d < 3; ++d) {
      ids.begin[d] = offset[d] + std::min(box.begin[d] * local[d], global[d]);
      ids.end[d] = offset[d] + std::min(box.end[d] * local[d], global[d]);
    }
    return ids;
  }

  bool operator==(const Grid&) const = default;
};

}  // namespace yoke::scheduler
