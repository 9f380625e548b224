#pragma once

#include "kernels/evaluation/launch.hpp"

namespace yoke::kernels {

/// Decides whether and how to split `launch`, of which `model` gives the footprints.
Verdict reach_verdict(const Launch& launch, const LaunchModel& model);

}  // namespace yoke::kernels
