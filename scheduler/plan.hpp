#pragma once

#include "scheduler/pace.hpp"

namespace yoke::scheduler {

/// Which devices take part in a launch, and what is expected of each.
struct Plan {
  enum class Why { asked, only_device, fastest_alone, fastest_together, unmeasured, trial };

  Why why = Why::asked;
  Team team = 0;
  /// Members that are there to be measured. Each gets a small piece, and more if it does well.
  Team probes = 0;
  Seconds estimate = 0;
  /// Whether a single member must not have its share cut up for the pipeline.
  bool in_one_piece = false;
  /// By device. The pace of a member that has been measured, and the slabs meant for it.
  PerDevice<Pace> paces{};
  PerDevice<Slabs> shares{};
};

/// Whole numbers in the proportions of `weights` that add up to `slabs`.
PerDevice<Slabs> apportion(const PerDevice<double>& weights, Slabs slabs);

}  // namespace yoke::scheduler
