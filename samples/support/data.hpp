// Makes inputs and checks outputs on all cores. An input is a function of its index, so any
// element can be checked without a copy of the rest.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

namespace samples {

/// Random bits that depend only on the arguments.
std::uint64_t noise(unsigned stream, std::size_t index);
float uniform(unsigned stream, std::size_t index, float low, float high);

/// Calls `body(begin, end)` on parts of [0, count). Up to `grain` indices run on the caller.
void in_parallel(std::size_t count, std::size_t grain,
                 const std::function<void(std::size_t, std::size_t)>& body);

template <class T, class ValueAt>
void fill(std::span<T> elements, const ValueAt& value_at) {
  in_parallel(elements.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) elements[i] = value_at(i);
  });
}

template <class ValueAt>
auto tabulate(std::size_t count, const ValueAt& value_at) {
  std::vector<decltype(value_at(count))> elements(count);
  fill(std::span(elements), value_at);
  return elements;
}

/// The tolerance is relative, and absolute below 1. NaN is close to nothing.
bool close(double actual, double expected, double tolerance);

inline constexpr std::size_t kEvery = std::numeric_limits<std::size_t>::max();

/// Whether `correct` holds for the indices below `count`: for all of them, or for the two ends and
/// `most` that are scattered between.
bool holds(std::size_t count, std::size_t most, const std::function<bool(std::size_t)>& correct);

constexpr std::size_t divide_up(std::size_t count, std::size_t unit) {
  return (count + unit - 1) / unit;
}

constexpr std::size_t round_up(std::size_t count, std::size_t unit) {
  return divide_up(count, unit) * unit;
}

/// The side of a square of about `elements`.
int side_of(std::size_t elements);

}  // namespace samples
