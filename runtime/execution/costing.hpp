// Puts a launch in the scheduler's terms, from its footprints and from where its data is.
#pragma once

#include "runtime/execution/siting.hpp"

namespace yoke::core {

/// The cost of waking a feeder, a lane and the waiting thread.
inline constexpr Seconds kHandoff = 40e-6;

struct Costing {
  scheduler::Job job;
  scheduler::PerDevice<Siting> sitings;
  /// By device: how long a thread would itself be copying to start the whole launch there.
  scheduler::PerDevice<Seconds> copying;
  /// Whether the job counts on a download that may not happen.
  bool uncertain = false;
};

/// Only `usable` devices are looked at; those on which the launch does not fit become unusable.
Costing cost_launch(const Request& request, const Layout& layout, Team usable);

}  // namespace yoke::core
