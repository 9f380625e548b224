#include "scheduler/region.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <ostream>

namespace yoke::scheduler {
namespace {

/// With more bands than this, it pays to search for those that matter.
constexpr std::size_t kFewBands = 16;
constexpr Bytes kLowest = std::numeric_limits<Bytes>::min();
constexpr Bytes kHighest = std::numeric_limits<Bytes>::max();

Bytes phase(Bytes offset, Bytes period) { return (offset % period + period) % period; }
Bytes row_start(Bytes offset, Bytes period) { return offset - phase(offset, period); }

/// A stretch of a repeating band as whole periods, with a partial one before and after.
struct Rows {
  Bytes begin;
  Bytes end;

  Rows(Bytes from, Bytes to, Bytes period)
      : begin(std::min(row_start(from + period - 1, period), to)),
        end(std::max(row_start(to, period), begin)) {}
};

/// Joins a run to the rectangle before it where that just adds a row.
void add_rect(std::vector<Rect>& rects, const Rect& rect) {
  if (!rects.empty() && rects.back().width == rect.width) {
    Rect& last = rects.back();
    const Bytes pitch = last.rows > 1 ? last.pitch : rect.pitch;
    if (pitch > 0 && (rect.rows == 1 || rect.pitch == pitch) &&
        rect.offset == last.offset + last.rows * pitch) {
      last.rows += rect.rows;
      last.pitch = pitch;
      return;
    }
  }
  rects.push_back(rect);
}

}  // namespace

void Region::push(Band band) {
  if (!bands_.empty()) {
    Band& last = bands_.back();
    if (!last.pattern && !band.pattern && last.end == band.begin) {
      last.end = band.end;
      return;
    }
    // A band that only continues the pattern before it is part of it.
    if (last.pattern && band.begin - last.end < last.period) {
      const bool continues =
          band.pattern ? band.period == last.period && band.pattern->same_form(*last.pattern) &&
                             unrolled(last, last.end, band.begin).empty()
                       : band.end - band.begin < last.period &&
                             unrolled(last, last.end, band.end).same_form({band.begin, band.end});
      if (continues) {
        last.end = band.end;
        return;
      }
    }
  }
  bands_.push_back(std::move(band));
}

void Region::append(const Region& later) {
  for (const Band& band : later.bands_) push(band);
}

void Region::append(const Band& band, Bytes begin, Bytes end) {
  if (begin >= end) return;
  if (!band.pattern) return push({begin, end, 0, nullptr});
  if (end - begin <= band.period) return append(unrolled(band, begin, end));
  // Any stretch longer than a period holds a member, so both ends can be found.
  push({unrolled(band, begin, begin + band.period).begin_offset(),
        unrolled(band, end - band.period, end).end_offset(), band.period, band.pattern});
}

void Region::append_repeating(Region pattern, Bytes period, Bytes begin, Bytes end) {
  if (pattern.empty()) return;
  Band band{begin, end, 0, nullptr};
  if (pattern.bytes() < period) {
    band.period = period;
    band.pattern = std::make_shared<const Region>(std::move(pattern));
  }
  append(band, begin, end);
}

/// The pattern of `band` over [begin, end), written out one period at a time.
Region Region::unrolled(const Band& band, Bytes begin, Bytes end) {
  Region result;
  for (Bytes row = row_start(begin, band.period); row < end; row += band.period) {
    result.append(band.pattern->clipped(begin - row, end - row).shifted(row));
  }
  return result;
}

Region Region::rotated(Bytes distance, Bytes period) const {
  const Bytes turn = phase(distance, period);
  Region result = clipped(period - turn, period).shifted(turn - period);
  result.append(clipped(0, period - turn).shifted(turn));
  return result;
}

bool Region::same_form(const Region& other) const {
  return std::ranges::equal(bands_, other.bands_, [](const Band& a, const Band& b) {
    return a.begin == b.begin && a.end == b.end && a.period == b.period &&
           (a.pattern == b.pattern || a.pattern->same_form(*b.pattern));
  });
}

Region Region::shifted(Bytes distance) const {
  Region result = *this;
  for (Band& band : result.bands_) {
    band.begin += distance;
    band.end += distance;
    if (band.pattern && distance % band.period != 0) {
      band.pattern = std::make_shared<const Region>(band.pattern->rotated(distance, band.period));
    }
  }
  return result;
}

Region Region::clipped(Bytes begin, Bytes end) const {
  if (begin <= begin_offset() && end_offset() <= end) return *this;
  Region result;
  auto band = std::ranges::partition_point(bands_, [&](const Band& b) { return b.end <= begin; });
  for (; band != bands_.end() && band->begin < end; ++band) {
    result.append(*band, std::max(begin, band->begin), std::min(end, band->end));
  }
  return result;
}

Region Region::repeated(Bytes count, Bytes stride) const {
  if (count <= 0 || empty()) return {};
  if (count == 1 || stride == 0) return *this;
  const Bytes first = begin_offset();
  const Bytes extent = end_offset() - first;
  const Bytes end = end_offset() + (count - 1) * stride;
  if (solid() && extent >= stride) return {first, end};
  Region result;
  if (extent <= stride) {
    Region pattern = shifted(-first).rotated(first, stride);
    if (count > 2) {
      result.append_repeating(std::move(pattern), stride, first, end);
    } else {
      result = *this | shifted(stride);
    }
    return result;
  }
  // The copies interleave: double them up, which takes log(count) unions.
  result = *this | shifted(stride);
  result = result.repeated(count / 2, 2 * stride);
  return count % 2 == 0 ? result : result | shifted((count - 1) * stride);
}

Region Region::without_gaps(Bytes gap) const {
  if (solid()) return *this;
  Region result;
  for (const Band& band : bands_) {
    if (!band.pattern) {
      result.push(band);
      continue;
    }
    const Region inner = band.pattern->without_gaps(gap);
    Region pattern;
    Bytes previous_end = inner.end_offset() - band.period;
    for (const Band& part : inner.bands_) {
      if (part.begin - previous_end <= gap) {
        pattern.append(Region(std::max<Bytes>(previous_end, 0), part.begin));
      }
      pattern.push(part);
      previous_end = part.end;
    }
    if (inner.begin_offset() + band.period - previous_end <= gap) {
      pattern.append(Region(previous_end, band.period));
    }
    result.append_repeating(std::move(pattern), band.period, band.begin, band.end);
  }
  return result;
}

Bytes Region::bytes() const {
  Bytes total = 0;
  for (const Band& band : bands_) {
    if (!band.pattern) {
      total += band.end - band.begin;
      continue;
    }
    const Rows rows(band.begin, band.end, band.period);
    total += unrolled(band, band.begin, rows.begin).bytes() +
             (rows.end - rows.begin) / band.period * band.pattern->bytes() +
             unrolled(band, rows.end, band.end).bytes();
  }
  return total;
}

std::size_t Region::complexity() const {
  std::size_t total = bands_.size();
  for (const Band& band : bands_) total += band.pattern ? band.pattern->complexity() : 0;
  return total;
}

std::vector<Rect> Region::rects() const {
  std::vector<Rect> result;
  for (const Band& band : bands_) {
    if (!band.pattern) {
      add_rect(result, {band.begin, band.end - band.begin, 1, 0});
      continue;
    }
    // Rows are cut where a run starts, so that a run is not halved by the pattern's anchor.
    const Bytes gap_start = (Region(0, band.period) - *band.pattern).begin_offset();
    const Bytes cut = band.pattern->clipped(gap_start, band.period).begin_offset();
    const Bytes first = std::min(band.begin + phase(cut - band.begin, band.period), band.end);
    const Bytes count = (band.end - first) / band.period;
    for (const Rect& rect : unrolled(band, band.begin, first).rects()) add_rect(result, rect);
    for (Rect rect :
         count > 0 ? unrolled(band, first, first + band.period).rects() : std::vector<Rect>()) {
      // Of the two strides, the one with more rows goes into the rectangle.
      const bool outer = count >= rect.rows;
      for (Bytes i = 0; i < std::min(count, rect.rows); ++i) {
        add_rect(result,
                 outer ? Rect{rect.offset + i * rect.pitch, rect.width, count, band.period}
                       : Rect{rect.offset + i * band.period, rect.width, rect.rows, rect.pitch});
      }
    }
    for (const Rect& rect : unrolled(band, first + count * band.period, band.end).rects()) {
      add_rect(result, rect);
    }
  }
  return result;
}

/// Appends `a` combined with `b` over [begin, end), which both span.
void Region::append_combined(const Band& a, const Band& b, Bytes begin, Bytes end,
                             Operation operation) {
  if (!a.pattern || !b.pattern) {
    if (operation == Operation::unite) {
      push({begin, end, 0, nullptr});
    } else if (operation == Operation::intersect) {
      append(a.pattern ? a : b, begin, end);
    } else if (b.pattern) {
      append_repeating(Region(0, b.period) - *b.pattern, b.period, begin, end);
    }
    return;
  }
  // One period of `band`'s pattern, seen as a pattern of a multiple of that period.
  const auto widened = [](const Band& band, Bytes period) {
    if (period == band.period) return *band.pattern;
    Region pattern;
    pattern.append(band, 0, period);
    return pattern;
  };
  const Bytes longer = std::max(a.period, b.period);
  const Bytes multiple = std::min(a.period, b.period) / std::gcd(a.period, b.period);
  if (multiple == 1 || multiple < (end - begin) / longer / 2) {
    const Bytes period = multiple * longer;
    return append_repeating(combine(widened(a, period), widened(b, period), operation), period,
                            begin, end);
  }
  // No common period fits, so the band with fewer rows is written out.
  Region finer;
  finer.append(a.period == longer ? b : a, begin, end);
  const Region coarser = unrolled(a.period == longer ? a : b, begin, end);
  append(a.period == longer ? combine(coarser, finer, operation)
                            : combine(finer, coarser, operation));
}

Region Region::combine(const Region& a, const Region& b, Operation operation) {
  Region result;
  auto left = a.bands_.begin();
  auto right = b.bands_.begin();
  for (Bytes at = kLowest; left != a.bands_.end() || right != b.bands_.end();) {
    const Bytes left_begin = left != a.bands_.end() ? std::max(left->begin, at) : kHighest;
    const Bytes right_begin = right != b.bands_.end() ? std::max(right->begin, at) : kHighest;
    if (left_begin < right_begin) {
      at = std::min(left->end, right_begin);
      if (operation != Operation::intersect) result.append(*left, left_begin, at);
    } else if (right_begin < left_begin) {
      at = std::min(right->end, left_begin);
      if (operation == Operation::unite) result.append(*right, right_begin, at);
    } else {
      at = std::min(left->end, right->end);
      result.append_combined(*left, *right, left_begin, at, operation);
    }
    if (left != a.bands_.end() && left->end <= at) ++left;
    if (right != b.bands_.end() && right->end <= at) ++right;
  }
  return result;
}

namespace {

bool hulls_overlap(const Region& a, const Region& b) {
  return !a.empty() && !b.empty() && a.begin_offset() < b.end_offset() &&
         b.begin_offset() < a.end_offset();
}

/// Whether `a` is one run that covers all of `b`.
bool spans(const Region& a, const Region& b) {
  return a.solid() && a.begin_offset() <= b.begin_offset() && b.end_offset() <= a.end_offset();
}

}  // namespace

Region operator|(const Region& a, const Region& b) {
  if (b.empty() || spans(a, b)) return a;
  if (a.empty() || spans(b, a)) return b;
  return Region::combine(a, b, Region::Operation::unite);
}

Region operator&(const Region& a, const Region& b) {
  if (!hulls_overlap(a, b)) return {};
  if (b.solid()) return a.clipped(b.begin_offset(), b.end_offset());
  if (a.solid()) return b.clipped(a.begin_offset(), a.end_offset());
  return Region::combine(a, b, Region::Operation::intersect);
}

Region operator-(const Region& a, const Region& b) {
  if (!hulls_overlap(a, b)) return a;
  if (spans(b, a) || a.same_form(b)) return {};
  if (b.bands_.size() > kFewBands)
    return Region::combine(a, b.clipped(a.begin_offset(), a.end_offset()),
                           Region::Operation::subtract);
  return Region::combine(a, b, Region::Operation::subtract);
}

Region& Region::splice(const Region& other, Operation operation) {
  const auto first = std::ranges::partition_point(
      bands_, [&](const Band& band) { return band.end < other.begin_offset(); });
  const auto last = std::ranges::partition_point(
      bands_, [&](const Band& band) { return band.begin <= other.end_offset(); });
  Region near;
  near.bands_.assign(first, last);
  near = combine(near, other, operation);
  const auto kept = std::min(last - first, std::ssize(near.bands_));
  const auto rest = std::copy_n(near.bands_.begin(), kept, first);
  bands_.insert(bands_.erase(rest, last), near.bands_.begin() + kept, near.bands_.end());
  return *this;
}

Region& Region::operator|=(const Region& other) {
  if (other.empty()) return *this;
  return bands_.size() > kFewBands ? splice(other, Operation::unite) : *this = *this | other;
}

Region& Region::operator-=(const Region& other) {
  if (other.empty()) return *this;
  return bands_.size() > kFewBands ? splice(other, Operation::subtract) : *this = *this - other;
}

bool Region::intersects(const Region& other) const {
  return hulls_overlap(*this, other) && ((solid() && other.solid()) || !(*this & other).empty());
}

bool Region::contains(const Region& other) const {
  return other.empty() || spans(*this, other) || (other - *this).empty();
}

std::ostream& operator<<(std::ostream& out, const Region& region) {
  if (region.empty()) return out << "nothing";
  constexpr std::size_t kShown = 4;
  const std::vector<Rect> rects = region.rects();
  for (std::size_t i = 0; i < std::min(rects.size(), kShown); ++i) {
    const Rect& rect = rects[i];
    out << (i > 0 ? ", [" : "[") << rect.offset << ", " << rect.offset + rect.width << ")";
    if (rect.rows > 1) out << " x " << rect.rows << " every " << rect.pitch;
  }
  if (rects.size() > kShown) out << " and " << rects.size() - kShown << " more";
  return out;
}

}  // namespace yoke::scheduler
