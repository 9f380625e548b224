// How the work of a launch is spread along its range.
#pragma once

#include <array>
#include <span>

#include "scheduler/grid.hpp"

namespace yoke::scheduler {

/// Keeps the cost of a place apart from the speed of the device that happened to work there.
struct Profile {
  static constexpr std::size_t kParts = 32;

  /// A piece that a device has timed, with its ends as parts of the range.
  struct Sample {
    std::size_t device;
    double begin;
    double end;
    double time;
  };

  /// The work in equal parts of the range, with a mean of 1.
  std::array<double, kParts> weights = even();

  /// The part of all work that lies between two parts of the range, and the inverse from 0.
  double work(double begin, double end) const;
  double place(double work) const;
  /// The mean weight of `span` out of `slabs`.
  double weight(Span span, std::uint64_t slabs) const;

  /// Changes the weights if that explains the samples much better than the devices' speeds alone.
  void refit(std::span<const Sample> samples, std::size_t devices);

  static constexpr std::array<double, kParts> even() {
    std::array<double, kParts> ones{};
    ones.fill(1);
    return ones;
  }
};

}  // namespace yoke::scheduler
