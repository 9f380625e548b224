// Chooses the devices for a launch under the adaptive policy.
#pragma once

#include "scheduler/experience.hpp"

namespace yoke::scheduler {

/// The plan that should finish first. `experience` has informed `job`, of which at least one
/// device is usable and not late.
Plan plan_launch(const Job& job, const Experience& experience);

/// The plan that gives everything to one device.
Plan plan_alone(const Job& job, std::size_t device);

}  // namespace yoke::scheduler
