// Sets of bytes that stay small however fine their stride.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <vector>

namespace yoke::scheduler {

/// A byte count or offset. Signed, since a footprint may start before its buffer until clipped.
using Bytes = std::int64_t;

/// `rows` runs of `width` bytes, `pitch` apart: what one copy command moves.
struct Rect {
  Bytes offset = 0;
  Bytes width = 0;
  Bytes rows = 1;
  Bytes pitch = 0;

  Bytes bytes() const { return width * rows; }
  bool operator==(const Rect&) const = default;
};

/// An exact set of byte offsets within +-2^60: sorted bands, each solid or a repeating pattern.
class Region {
 public:
  Region() = default;
  /// The bytes [begin, end); empty unless begin < end.
  Region(Bytes begin, Bytes end) {
    if (begin < end) bands_.push_back({begin, end, 0, nullptr});
  }

  /// The union of `count` copies of this region, each `stride` (>= 0) bytes after the last.
  /// Takes constant time if the copies merge into one run or do not interleave.
  Region repeated(Bytes count, Bytes stride) const;
  Region shifted(Bytes distance) const;
  Region clipped(Bytes begin, Bytes end) const;
  /// A superset in which repeating gaps of at most `gap` bytes are filled.
  Region without_gaps(Bytes gap) const;

  bool empty() const { return bands_.empty(); }
  /// The first byte, and one past the last; 0 when empty.
  Bytes begin_offset() const { return empty() ? 0 : bands_.front().begin; }
  Bytes end_offset() const { return empty() ? 0 : bands_.back().end; }
  Region hull() const { return {begin_offset(), end_offset()}; }
  bool solid() const { return bands_.size() == 1 && !bands_.front().pattern; }
  Bytes bytes() const;
  /// How many bands describe the region, those of its patterns included.
  std::size_t complexity() const;

  bool intersects(const Region& other) const;
  bool contains(const Region& other) const;

  /// Disjoint rectangles that make up the region.
  std::vector<Rect> rects() const;

  friend Region operator|(const Region& a, const Region& b);
  friend Region operator&(const Region& a, const Region& b);
  friend Region operator-(const Region& a, const Region& b);
  /// These two rework only the bands near `other`.
  Region& operator|=(const Region& other);
  Region& operator-=(const Region& other);
  Region& operator&=(const Region& other) { return *this = *this & other; }
  friend bool operator==(const Region& a, const Region& b) {
    return a.contains(b) && b.contains(a);
  }
  friend std::ostream& operator<<(std::ostream& out, const Region& region);

 private:
  /// The bytes x of [begin, end) with (x mod period) in the pattern, or all of them if there is
  /// no pattern. The first and last byte are members. Anchoring every pattern at offset 0 lets two
  /// bands of one period be combined by combining their patterns.
  struct Band {
    Bytes begin;
    Bytes end;
    Bytes period;
    std::shared_ptr<const Region> pattern;
  };
  enum class Operation { unite, intersect, subtract };

  static Region combine(const Region& a, const Region& b, Operation operation);
  Region& splice(const Region& other, Operation operation);
  static Region unrolled(const Band& band, Bytes begin, Bytes end);
  void append_combined(const Band& a, const Band& b, Bytes begin, Bytes end, Operation operation);
  void append_repeating(Region pattern, Bytes period, Bytes begin, Bytes end);
  void append(const Band& band, Bytes begin, Bytes end);
  void append(const Region& later);
  void push(Band band);
  Region rotated(Bytes distance, Bytes period) const;
  bool same_form(const Region& other) const;

  boost::container::small_vector<Band, 1> bands_;
};

}  // namespace yoke::scheduler
