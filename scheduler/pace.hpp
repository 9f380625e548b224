// The cost model: how long a device takes for some slabs, and when a team can be done.
#pragma once

#include <span>

#include "scheduler/job.hpp"

namespace yoke::scheduler {

inline constexpr Seconds kNever = std::numeric_limits<Seconds>::infinity();

/// Time as a function of slabs. A default Pace is that of a device which takes no part.
struct Pace {
  Seconds fixed = kNever;
  Seconds rate = 1;
  /// The least that any number of slabs adds to `fixed`.
  Seconds least = 0;
  /// Each slab beyond `held` costs `move` more.
  double held = 0;
  Seconds move = 0;

  bool takes_part() const { return fixed < kNever; }
  Seconds time(double slabs) const {
    return fixed + std::max(rate * slabs, least) + move * std::max(slabs - held, 0.0);
  }
  /// The inverse of time().
  double slabs_by(Seconds deadline) const;
};

/// The piece size that best overlaps the transfers and the kernel for a share of `slabs`.
Slabs pipeline_piece(const DeviceCost& cost, Slabs slabs);

/// A device's pace on a launch of `slabs` when it is idle and holds the data that stays.
Pace steady_pace(const DeviceCost& cost, Slabs slabs);

/// The earliest time by which the devices can have done `slabs` between them.
Seconds finish_together(std::span<const Pace> paces, double slabs);
inline Seconds finish_together(const PerDevice<Pace>& paces, double slabs) {
  return finish_together(std::span(paces.data(), paces.size()), slabs);
}

/// Bounds on the speed of a device that has not run the kernel, from the devices that have.
struct Guess {
  DeviceCost hopeful;
  DeviceCost fearful;
};
Guess guess(const Job& job, std::size_t device);

}  // namespace yoke::scheduler
