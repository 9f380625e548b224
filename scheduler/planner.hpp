// Chooses the devices for a launch under the adaptive policy.
#pragma once

#include "scheduler/experience.hpp"

namespace yoke::scheduler {

/// The plan that should finish first. `experience` has informed `job`, of which at least one
/// device is usable and not late.
Plan plan_launch(const Job& job, const Experience& experience);

/// Recasts a job as one of a chain. On one device the next is enqueued while this one runs, so only
/// a team pays for a round trip.
void chain(Job& job);

/// The plan that gives everything to one device.
Plan plan_alone(const Job& job, std::size_t device);

}  // namespace yoke::scheduler
