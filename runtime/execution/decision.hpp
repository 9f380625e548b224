// Decides how a launch runs, and learns from how it went.
#pragma once

#include <bit>

#include "runtime/execution/costing.hpp"

namespace yoke::core {

struct Decision : Costing {
  scheduler::Plan plan;
  /// Whether one device takes it in one piece, which the deciding thread can enqueue by itself.
  bool direct = false;
  /// Whether it is long or rare enough to pay for the events that time it.
  bool timed = true;
  bool brief = false;
  /// Launches that repeated the decision before, without being looked at.
  unsigned repeated = 0;

  Seconds kernel_on(std::size_t device) const {
    const scheduler::DeviceCost& cost = job.devices[device];
    return cost.compute * std::max(static_cast<double>(job.slabs), cost.width);
  }
  std::size_t first_device() const { return std::countr_zero(plan.team); }
};

struct Circumstances {
  /// Devices that have failed this launch.
  Team excluded = 0;
  /// Whether the work that it waits for is still in a device's queue.
  bool following = false;
  /// Whether that was ever so. Such a launch costs its turn in a queue, not a round trip.
  bool chained = false;
  /// Whether it has to go through the feeders, and whether one device has to take it in one piece.
  bool in_pieces = false;
  bool whole = false;
};

/// Throws DeviceError if no device can run the launch.
Decision decide(const Request& request, const Circumstances& circumstances);

/// The last decision for the launch's shape, if that was for a short launch with nothing to move
/// and this one has nothing to move either.
std::optional<Shape::Routine> repeat_decision(const Request& request);

/// `duration` is 0 if the launch was disturbed, or its end was not seen at once.
void learn(const Request& request, const Decision& decision,
           const scheduler::PerDevice<scheduler::Usage>& usage, Seconds duration);

/// Blocks until some device is ready that can run the launch; under a fixed policy, until all are
/// ready. Throws ArgumentError if there is none.
void await_devices(const Request& request);

}  // namespace yoke::core
